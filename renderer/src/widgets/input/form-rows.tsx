import { useId } from "preact/hooks";
import { useFormat } from "../../format";
import type { Field, InputProblem, Widget } from "../../generated/view";
import type { FormBody, FormInput } from "../../generated/widget";
import { labelOf } from "../../i18n";
import { RankedList, Value } from "../../parts";
import type { Entering } from "./entering";
import { Problem } from "./problems";
import { Label, Question } from "./question";

interface Props {
  widget: Widget & { body: FormBody };
  entering: Entering;
  problems: InputProblem[];
  /** The rows to show, by their positions. */
  shown: number[];
}

/** One of a form's inputs, and its position among a row's cells. */
interface Column {
  input: FormInput;
  field: Field;
  at: number;
}

/** The inputs that take a line of their own under a row. */
const BELOW = ["text", "long_text", "comment", "reveal", "rank"];

/** A form whose inputs are asked of each of its rows. */
export function FormRows({ widget, entering, problems, shown }: Props) {
  const format = useFormat();
  const group = useId();
  const { fields, body } = widget;
  const firstInput = fields.length - body.inputs.length;
  const [label, ...details] = fields.slice(0, firstInput) as [Field, ...Field[]];
  const columns = body.inputs.map((input, at) => ({ input, field: fields[firstInput + at] as Field, at }));
  const ofRows = columns.filter(({ input }) => input.among_rows);
  const ofEach = columns.filter(({ input }) => !input.among_rows);
  const rank = ofRows.find(({ input }) => input.type === "rank");
  // The first choice among the rows, or else a first toggle, stands before a row's name.
  const lead =
    ofRows.find(({ input }) => input.type === "choice") ??
    ofEach.slice(0, 1).find(({ input }) => input.type === "toggle");
  const beside = columns.filter((column) => column !== lead && !BELOW.includes(column.input.type));
  // Where it is clear which input a label belongs to, it stands once above the rows.
  const isAlone = ofRows.length === 0 && !lead && beside.length === 1 && !body.page_size;
  const captions = [...new Set([...ofRows, ...(lead ? [lead] : []), ...(isAlone ? beside : [])])];

  const nameOf = (i: number) => format.label(widget.rows[i], widget.marks?.[i], label);
  const cellOf = (i: number, { at }: Column) => body.rows[i]?.cells[at];
  const picked = (column: Column) =>
    (entering.ahead.get(column.field.name) as string[] | undefined) ??
    body.rows.filter((_, i) => cellOf(i, column)?.value === true).map(({ key }) => key);

  const pick = (i: number, column: Column) => {
    const { input, field } = column;
    const key = body.rows[i]?.key ?? "";
    const keys = picked(column);
    const others = input.many ? keys.filter((other) => other !== key) : [];
    return (
      <input
        {...({ type: input.many ? "checkbox" : "radio" } as object)}
        id={`${group}-${column.at}-${i}`}
        name={`${group}-${column.at}`}
        aria-label={`${nameOf(i)}: ${field.label}`}
        checked={keys.includes(key)}
        onChange={() => entering.enter(field.name, keys.includes(key) ? others : [...others, key])}
      />
    );
  };
  const ask = (i: number, column: Column) => {
    const { input, field } = column;
    const cell = cellOf(i, column);
    const problem = problems.find(({ entry }) => entry === cell?.entry);
    if (!cell || cell.hidden) return null;
    if (input.among_rows) {
      return (
        // biome-ignore lint/a11y/noLabelWithoutControl: pick draws one
        <label key={field.name} class="graft-pick" data-faulty={problem && true}>
          {pick(i, column)}
          {column !== lead && <bdi>{field.label}</bdi>}
        </label>
      );
    }
    // The options of a choice speak for themselves.
    const captioned = captions.includes(column) || (input.type === "choice" && beside.length === 1 && !body.page_size);
    return <Question key={field.name} {...{ input, field, cell, entering, problem, captioned }} row={nameOf(i)} />;
  };
  const line = (i: number) => (
    <div class="graft-form-row" data-lead={lead?.input.type}>
      {lead && <div class="graft-row-lead">{ask(i, lead)}</div>}
      {/* biome-ignore lint/a11y: a wider target for the pointer; the keyboard has the input itself */}
      <div class="graft-row-text" onClick={lead && pressLead}>
        <Value field={label} row={widget.rows[i]} mark={widget.marks?.[i]} />
        <Details widget={widget} fields={details} index={i} />
      </div>
      <div class="graft-row-beside">{beside.map((column) => ask(i, column))}</div>
      <div class="graft-row-below">
        {ofEach.filter(({ input }) => BELOW.includes(input.type)).map((column) => ask(i, column))}
      </div>
    </div>
  );

  const keys = body.rows.map(({ key }) => key);
  const order = (rank && (entering.ahead.get(rank.field.name) as string[] | undefined)) || [];
  const ranked = [...new Set([...order, ...keys])].map((key) => keys.indexOf(key)).filter((i) => i >= 0);
  return (
    <>
      {captions.length > 0 && (
        <p class="graft-question-label graft-captions">
          {captions.map(({ input, field }) => (
            <span key={field.name}>
              <Label text={field.label} required={input.required} />
            </span>
          ))}
        </p>
      )}
      {columns.map(
        ({ input, field }) =>
          input.hint && (
            <p key={field.name} class="graft-hint" dir="auto">
              {input.hint}
            </p>
          ),
      )}
      {rank ? (
        <RankedList
          items={ranked.map((i) => ({ key: keys[i] ?? "", name: nameOf(i), content: line(i) }))}
          label={rank.field.label}
          disabled={!entering.enabled}
          onOrder={(moved) => entering.enter(rank.field.name, moved)}
        />
      ) : (
        <ul class="graft-form-rows" data-single={body.page_size === 1 || undefined}>
          {shown.map((i) => (
            <li key={keys[i]}>{line(i)}</li>
          ))}
        </ul>
      )}
      {ofRows.map(({ field }) => (
        <Problem key={field.name} problem={problems.find(({ entry }) => entry === field.name)} />
      ))}
    </>
  );
}

/** A click on a row's name presses the box before it, as a label would. In a ranked list it may be the end of a drag. */
function pressLead({ target, currentTarget, defaultPrevented }: MouseEvent & { currentTarget: HTMLElement }): void {
  if (!defaultPrevented && !(target as Element).closest("a"))
    currentTarget.previousElementSibling?.querySelector("input")?.click();
}

function Details({ widget, fields, index }: { widget: Widget; fields: Field[]; index: number }) {
  const row = widget.rows[index];
  if (fields.length === 0) return null;
  return (
    <dl class="graft-row-details">
      {fields.map((field) => (
        <div key={field.name}>
          <dt>{labelOf(field)}</dt>
          <dd>
            <Value field={field} row={row} mark={widget.marks?.[index]} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
