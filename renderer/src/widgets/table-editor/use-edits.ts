import { useContext, useLayoutEffect } from "preact/hooks";
import { type Format, useFormat } from "../../format";
import type { TableEdit, Widget } from "../../generated/view";
import type { TableEditorBody } from "../../generated/widget";
import { type Ahead, EnterContext, useAhead } from "../input/entering";

/** Tells this tab's edits from another's, so that Graft never takes two of its own for a conflict. */
const tab = crypto.getRandomValues(new Uint32Array(1)).join();

/** The edits of one table that its view does not show yet. */
export interface Edits {
  enabled: boolean;
  format: Format;
  all: Ahead[];
  /** Those that Graft would not take, and those that are on their way. */
  refused: Ahead[];
  waiting: Ahead[];
  /** An edit replaces an unsent or refused one with its key. Unless it says otherwise, its maker saw the view's version. */
  send(key: string, edit: Partial<TableEdit>): void;
  paste(edit: Partial<TableEdit>): void;
  sent(key: string): Ahead | undefined;
  isRemoved(row: string): boolean;
  discard(refused: Ahead): void;
  /** The version of the table on screen. */
  version: number;
}

export function useEdits({ id, audience, body }: Widget & { body: TableEditorBody }): Edits {
  const store = useContext(EnterContext);
  const format = useFormat();
  const all = useAhead(id);
  useLayoutEffect(() => store?.showsRefusals(id), [store, id]);
  const sent = (key: string) => all.findLast(({ entry }) => entry.key === key);
  const send: Edits["send"] = (key, edit) => {
    const whole = { since: body.version, page: body.page, ...edit, tab, locale: format.locale };
    store?.enter({ widget: id, key, value: null, edit: whole, for_pages: audience === "pages" });
  };
  return {
    enabled: store !== undefined,
    format,
    all,
    refused: all.filter(({ refusal }) => refusal),
    waiting: all.filter(({ saved, refusal }) => !saved && !refusal),
    send,
    paste: (edit) => send(`paste/${Date.now()}`, edit),
    sent,
    isRemoved: (row) => Boolean(sent(row)?.entry.edit?.remove && !sent(row)?.refusal),
    discard: ({ entry }) => store?.discard(entry),
    version: body.version,
  };
}

export function isPaste(edit: TableEdit): boolean {
  return edit.paste !== undefined;
}
