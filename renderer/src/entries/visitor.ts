import { keepBookmark, takeBookmark } from "../host/bookmark";
import { forget } from "../host/forget";

// The proxy adds this to the login page and to other users' pages, which it then leaves as the app made them.
const tag = document.currentScript;
forget();
if (tag?.dataset.page === "login") keepBookmark();
else takeBookmark();
tag?.remove();
