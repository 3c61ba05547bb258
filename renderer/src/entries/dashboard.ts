import { plugins } from "../dashboard/sdk";
import { Tab } from "../dashboard/tab";

plugins.register("graft", Tab);
