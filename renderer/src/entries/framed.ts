import { startFramed } from "../framed/start";

startFramed();
