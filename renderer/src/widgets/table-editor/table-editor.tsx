import "../table.css";
import "./table-editor.css";

import { useState } from "preact/hooks";
import { own } from "../../format";
import type { TableEdit } from "../../generated/view";
import type { TableEditorBody } from "../../generated/widget";
import { plural, t } from "../../i18n";
import { Button, Cell, IconButton, LinkButton, Pager, Scroller } from "../../parts";
import { AudienceNote } from "../input/audience";
import { NotSaved } from "../input/entering";
import type { WidgetProps } from "../props";
import { ColumnHead } from "../table";
import { CellInput, typedText } from "./cell-input";
import { Faults, PasteBox, Refused } from "./refused";
import { type Edits, isPaste, useEdits } from "./use-edits";

type Props = WidgetProps<TableEditorBody>;

/** One of a blueprint's own tables. Each cell is saved as it is left, and Go reads what was typed or pasted. */
export function TableEditor(props: Props) {
  const { widget, setState, readOnly } = props;
  const { body, fields } = widget;
  const edits = useEdits(widget);
  const editable = edits.enabled && !readOnly && !body.read_only;
  const [pasting, setPasting] = useState(false);
  const [removed, setRemoved] = useState<string | undefined>(undefined);
  const remove = (row: string) => {
    edits.send(row, { row, remove: true });
    setRemoved(row);
  };
  const restore = (row: string) => {
    edits.send(row, { row, restore: true });
    setRemoved(undefined);
  };
  return (
    <div class="graft-editor">
      <Scroller>
        <table class="graft-table" aria-label={widget.title} style={{ "--columns": fields.length }}>
          <thead>
            <tr>
              {fields.map((field) => (
                <ColumnHead key={field.name} {...props} field={field} />
              ))}
              {editable && (
                <th scope="col" class="graft-narrow">
                  <span class="graft-unseen">{t("Actions")}</span>
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {widget.marks?.map(({ key }, index) =>
              editable ? (
                <EditedRow key={key} widget={widget} index={index} edits={edits} onRemove={() => remove(key)} />
              ) : (
                <ShownRow key={key} widget={widget} index={index} />
              ),
            )}
            {editable && !body.fixed && <NewRows widget={widget} edits={edits} />}
          </tbody>
        </table>
      </Scroller>
      <Pager widget={widget} setState={setState} readOnly={readOnly} />
      <div class="graft-editor-foot">
        {editable && <Faults widget={widget} />}
        {edits.refused.map((refused) => (
          <Refused key={refused.entry.id} refused={refused} edits={edits} />
        ))}
        <NotSaved unsaved={edits.waiting} />
        {pasting && <PasteBox onPaste={(paste) => edits.paste({ paste })} onClose={() => setPasting(false)} />}
        {!!body.hidden && (
          <p class="graft-muted">
            {plural(
              body.hidden,
              "{n} row is not shown, since it is about something that you cannot see.",
              "{n} rows are not shown, since they are about something that you cannot see.",
            )}{" "}
            {editable && !body.borrowed && <RemoveHidden key={body.hidden} edits={edits} />}
          </p>
        )}
        {!editable && widget.total === 0 && <p class="graft-muted">{t("Nothing to show.")}</p>}
        {editable && (
          <p class="graft-editor-tools graft-on-screen">
            {!pasting && <LinkButton onClick={() => setPasting(true)}>{t("Paste from a spreadsheet…")}</LinkButton>}
            <span role="status">
              {removed && edits.refused.length === 0 && (
                <>
                  {body.fixed ? t("The row was cleared.") : t("The row was removed.")}{" "}
                  <LinkButton onClick={() => restore(removed)}>{t("Undo")}</LinkButton>
                </>
              )}
            </span>
          </p>
        )}
        {!readOnly && <AudienceNote audience={widget.audience} />}
      </div>
    </div>
  );
}

/** Graft cannot tell a deleted record from one that only others may see, so it asks first. */
function RemoveHidden({ edits }: { edits: Edits }) {
  const [asking, setAsking] = useState(false);
  const remove = () => {
    edits.send("hidden", { remove_hidden: true });
    setAsking(false);
  };
  return (
    <span class="graft-on-screen">
      {asking && `${t("Others may still see and need them, and this cannot be undone.")} `}
      <LinkButton onClick={() => setAsking(!asking)}>{asking ? t("Cancel") : t("Remove…")}</LinkButton>{" "}
      {asking && <Button onClick={remove}>{t("Remove for everyone")}</Button>}
    </span>
  );
}

interface RowProps {
  widget: Props["widget"];
  index: number;
}

function ShownRow({ widget, index }: RowProps) {
  return (
    <tr>
      {widget.fields.map((field) => (
        <td key={field.name} data-kind={field.kind}>
          <Cell field={field} row={widget.rows[index]} mark={widget.marks?.[index]} />
        </td>
      ))}
    </tr>
  );
}

function EditedRow({ widget, index, edits, onRemove }: RowProps & { edits: Edits; onRemove(): void }) {
  const { body, fields, marks = [] } = widget;
  const [values, mark, cells] = [widget.rows[index], marks[index], body.cells[index]];
  if (!values || !mark || (edits.isRemoved(mark.key) && !body.fixed)) return null;
  const row = mark.key;
  const name = fields[0] && edits.format.label(values, mark, fields[0]);
  const below = marks.slice(index + 1).map(({ key }) => key);
  const more = (widget.offset ?? 0) + marks.length < widget.total;
  const isEntered = fields.slice(1).some((field) => !own(cells, field.name)?.default);
  return (
    <tr>
      {fields.map((field, i) => {
        if (i === 0 && body.fixed) {
          return (
            <th key={field.name} scope="row" data-kind={field.kind}>
              <Cell field={field} row={values} mark={mark} />
            </th>
          );
        }
        const key = `${row}/${field.name}`;
        const cell = own(cells, field.name);
        const sent = edits.sent(key);
        const ahead = sent?.entry.edit?.cells?.[field.name];
        const kept = cell?.text ?? (cell?.default ? "" : typedText(values[field.name], field, edits.format));
        const shown = cell?.text ?? edits.format.value(values[field.name], field);
        return (
          <td key={field.name} data-kind={field.kind}>
            <CellInput
              field={field}
              options={body.columns[i]?.options}
              label={`${field.label}: ${name}`}
              text={ahead ?? (field.kind === "bool" ? String(values[field.name] === true) : kept)}
              shown={ahead ?? (cell?.default ? "" : shown)}
              placeholder={cell?.default ? shown : undefined}
              invalid={Boolean(sent?.refusal ?? (!sent && cell?.fault))}
              version={body.version}
              onCommit={(text, since) => edits.send(key, { row, cells: { [field.name]: text }, since })}
              onPaste={(paste) => edits.paste({ paste, row, column: field.name, below, more })}
            />
          </td>
        );
      })}
      <td class="graft-narrow">
        {(!body.fixed || isEntered) && (
          <IconButton
            icon="close"
            label={body.fixed ? t("Clear {name}", { name: name ?? "" }) : t("Remove {name}", { name: name ?? "" })}
            onClick={(event) => event.detail < 2 && onRemove()} // a second click would meet the next row's button
          />
        )}
      </td>
    </tr>
  );
}

/** The rows that are on their way, and an empty one to fill in. A row that Graft refuses comes back into that. */
function NewRows({ widget, edits }: { widget: Props["widget"]; edits: Edits }) {
  const { fields, body } = widget;
  const [typed, setTyped] = useState<TableEdit["cells"]>(undefined);
  const added = edits.all.filter(({ entry: { edit } }) => edit && !edit.row && !isPaste(edit));
  const refused = added.findLast(({ refusal }) => refusal);
  const cells = typed ?? refused?.entry.edit?.cells ?? {};
  const isBlank = Object.values(cells).every((text) => text.trim() === "");
  const add = (from: HTMLElement) => {
    if (isBlank) return;
    edits.send(refused?.entry.key ?? `new/${Date.now()}`, { cells });
    setTyped(undefined);
    from.closest("tr")?.querySelector<HTMLElement>("input, textarea, select")?.focus();
  };
  return (
    <>
      {added
        .filter(({ refusal }) => !refusal)
        .map(({ entry }) => (
          <tr key={entry.id} data-tone="muted">
            {fields.map(({ name, kind }) => (
              <td key={name} data-kind={kind}>
                <bdi>{kind === "bool" ? "" : entry.edit?.cells?.[name]}</bdi>
              </td>
            ))}
            <td />
          </tr>
        ))}
      <tr key="new" class="graft-editor-new graft-on-screen">
        {fields.map((field, i) => (
          <td key={field.name} data-kind={field.kind}>
            <CellInput
              field={field}
              options={body.columns[i]?.options}
              label={t("{column} of a new row", { column: field.label })}
              text={cells[field.name] ?? ""}
              placeholder={field.kind === "date" ? edits.format.today : field.label}
              invalid={!typed && refused?.faults?.some(({ column }) => column === field.label)}
              version={body.version}
              onType={(text) => setTyped({ ...cells, [field.name]: text })}
              onEnter={add}
              onPaste={(paste) => edits.paste({ paste, column: field.name })}
            />
          </td>
        ))}
        <td class="graft-narrow">
          <Button aria-disabled={isBlank} onClick={(event) => add(event.currentTarget)}>
            {t("Add")}
          </Button>
        </td>
      </tr>
    </>
  );
}
