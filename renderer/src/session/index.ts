export { Client, loadLanguage, postBlocking, type Transport } from "./client";
export { saveFile } from "./download";
export { LiveFeature, Notice } from "./live-feature";
export { ReportTools } from "./report-tools";
export type { Live, Subject } from "./use-live";
