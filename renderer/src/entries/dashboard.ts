import { plugins } from "../dashboard/sdk";
import { Tab } from "../dashboard/tab";
import { addPrintStyles } from "../dashboard/theme";

addPrintStyles();
plugins.register("graft", Tab);
