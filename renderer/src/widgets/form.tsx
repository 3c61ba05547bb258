import "./input/form.css";

import type { Field } from "../generated/view";
import type { FormBody } from "../generated/widget";
import { t } from "../i18n";
import { Button, Pager } from "../parts";
import { NotSaved, useEntering } from "./input/entering";
import { FormRows } from "./input/form-rows";
import { useProblems } from "./input/problems";
import { Question } from "./input/question";
import type { WidgetProps } from "./props";

/** Each answer is saved as it is given, so nothing is lost. On a card, that is the draft. */
export function Form({ widget, state, setState, readOnly }: WidgetProps<FormBody>) {
  const { inputs, rows, per_row } = widget.body;
  const entering = useEntering(widget.id);
  const size = (!readOnly && widget.body.page_size) || rows.length;
  const pageOf = (row: number) => Math.floor(Math.min(Math.max(row, 0), rows.length - 1) / size) * size;
  const offset = pageOf(state.offset ?? 0);
  const { root, problems, insists } = useProblems<HTMLFieldSetElement>(widget, ({ entry }) => {
    const page = pageOf(rows.findIndex(({ cells }) => cells.some((cell) => cell.entry === entry)));
    if (page !== offset) setState({ offset: page });
  });
  const shown = [...rows.keys()].slice(offset, offset + size);
  return (
    <>
      <fieldset
        ref={root}
        class="graft-answers"
        disabled={!entering.enabled}
        aria-label={widget.title}
        data-insists={insists || undefined}
      >
        {per_row ? (
          <FormRows widget={widget} entering={entering} problems={problems} shown={shown} />
        ) : (
          inputs.map((input, i) => {
            const [field, cell] = [widget.fields[i] as Field, rows[0]?.cells[i]];
            const problem = problems.find(({ entry }) => entry === cell?.entry);
            return (
              cell &&
              !cell.hidden && <Question key={field.name + input.type} {...{ input, field, cell, entering, problem }} />
            );
          })
        )}
        <NotSaved unsaved={entering.unsaved} />
      </fieldset>
      {size === 1 && rows.length > 1 ? (
        <div class="graft-turner">
          <Button aria-disabled={offset === 0} onClick={() => setState({ offset: pageOf(offset - 1) })}>
            {t("Back")}
          </Button>
          <span aria-live="polite">{t("{n} of {total}", { n: offset + 1, total: rows.length })}</span>
          <Button aria-disabled={offset === rows.length - 1} onClick={() => setState({ offset: pageOf(offset + 1) })}>
            {t("Next")}
          </Button>
        </div>
      ) : (
        <Pager widget={{ ...widget, offset, page_size: size }} setState={setState} readOnly={readOnly} />
      )}
    </>
  );
}
