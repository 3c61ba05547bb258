import "./editing.css";

export type { Backend, Proposal } from "./backend";
export { sameValue } from "./draft";
export { DraftBar } from "./draft-bar";
export { EditableCell } from "./editable-cell";
export { EditingProvider } from "./provider";
export { RowActions, RowStatus } from "./row-actions";
export { SelectAll, SelectBox } from "./selection";
export { type Editing, useDropped, useEditing, useSettled } from "./use-editing";
export type { DraftChannel } from "./use-what-if";
