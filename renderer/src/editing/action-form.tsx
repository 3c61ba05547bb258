import { useState } from "preact/hooks";
import { type Format, useFormat } from "../format";
import type { Action, Intent } from "../generated/view";
import { labelOf, plural, t } from "../i18n";
import { LinkButton, PrimaryButton } from "../parts/button";
import { AskInputs } from "./ask-input";
import { editsFor, type Values, withEdits } from "./draft";
import { Popup } from "./popup";
import type { Session, Subject } from "./provider";
import { draftedValues } from "./use-editing";

/** Asks for an action's values. With nothing else in the draft, Enter sends the change straight for review. */
export function ActionForm({ session, subject, action }: { session: Session; subject: Subject; action: Action }) {
  const { widget, rows, anchor, revision = session.revision } = subject;
  const format = useFormat();
  const [first] = useState(() => firstValues(session, format, subject, action));
  const [values, setValues] = useState(first);
  const edits = editsFor(widget, action, rows, values, { viewer: session.viewer, revision });
  const alone = revision === session.revision && withEdits(session.draft, edits).length === edits.length;
  const keys = edits.map(({ row }) => row.key);
  const intent: Intent = { widget: widget.id, action: action.id, viewer: session.viewer, keys };
  const close = () => session.open(undefined);

  const finish = (event: SubmitEvent) => {
    event.preventDefault();
    if (event.submitter?.getAttribute("name") === "send") session.submit(edits);
    else session.stage(edits);
    if (rows === session.selected?.rows) session.select(widget, []);
    close();
  };

  const count = edits.length;
  return (
    <Popup anchor={anchor} label={labelOf(action)} holding={values !== first} onClose={close}>
      <form class="graft-form" onSubmit={finish}>
        <div class="graft-form-title">
          <strong>{labelOf(action)}</strong>
          <bdi>{(count === 1 && edits[0]?.row.name) || plural(count, "{n} row", "{n} rows")}</bdi>
        </div>
        <AskInputs
          asks={action.asks ?? []}
          values={values}
          choices={(param) => session.backend.choices(intent, param)}
          onChange={(param, value) => setValues((now) => ({ ...now, [param]: value }))}
        />
        <div class="graft-form-buttons">
          {alone && (
            <PrimaryButton type="submit" name="send">
              {t("Send for review")}
            </PrimaryButton>
          )}
          <button type="submit" name="draft" class={alone ? "graft-button" : "graft-button graft-primary"}>
            {t("Add to draft")}
          </button>
          <LinkButton onClick={close}>{t("Cancel")}</LinkButton>
        </div>
      </form>
    </Popup>
  );
}

/** One row's form starts from what is drafted for it, or else from what it shows. Optional values stay unasked. */
function firstValues(session: Session, format: Format, { widget, rows, row }: Subject, action: Action): Values {
  const mark = rows.length === 1 ? rows[0] : undefined;
  const drafted = mark && draftedValues(session, widget, action, mark);
  if (drafted) return drafted;
  const values: Values = {};
  for (const { name, kind, edit } of widget.fields) {
    const ask = action.asks?.find(({ param }) => edit?.action === action.id && param === edit.param);
    const shown = row?.[name] ?? undefined;
    if (!ask || ask.optional) continue;
    const wall = kind === "time" && typeof shown === "string" ? format.wall(shown).replace("T", " ") : undefined;
    values[ask.param] = (ask.kind === "date" ? wall?.slice(0, 10) : wall) ?? shown;
  }
  return values;
}
