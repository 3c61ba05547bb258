import { useState } from "preact/hooks";
import type { Widget } from "../generated/view";
import type { ChecklistBody } from "../generated/widget";
import { t } from "../i18n";
import { Button, LinkButton } from "../parts";
import { NotSaved, useEntering } from "./input/entering";
import { Problem, useProblems } from "./input/problems";
import type { WidgetProps } from "./props";

/** The prefixes of a checklist's entries, as engine/widget/checklist.go reads them. */
const textTick = "done:";
const ownItem = "own:";
const maxItemLength = 300;

interface Item {
  tick: string;
  text: string;
  done: boolean;
  own: boolean;
}

export function Checklist({ widget }: WidgetProps<ChecklistBody>) {
  const kept = itemsOf(widget, widget.body.own);
  const { enabled, unsaved, ahead, enter } = useEntering(widget.id);
  const items = withAhead(kept, ahead);
  const { root, problems } = useProblems<HTMLFieldSetElement>(widget);
  const remove = (item: Item) => {
    enter(ownItem + item.text, null);
    enter(item.tick, null);
  };
  return (
    <fieldset
      ref={root}
      data-faulty={problems[0] && true}
      class="graft-checklist"
      disabled={!enabled}
      aria-label={widget.title ?? t("Checklist")}
    >
      <ul>
        {items.map((item) => (
          <li key={item.tick}>
            <label>
              <input type="checkbox" checked={item.done} onChange={() => enter(item.tick, item.done ? null : true)} />
              <bdi>{item.text}</bdi>
            </label>
            {enabled && item.own && (
              <LinkButton aria-label={t("Remove {name}", { name: item.text })} onClick={() => remove(item)}>
                {t("Remove")}
              </LinkButton>
            )}
          </li>
        ))}
      </ul>
      {enabled && <AddItem onAdd={(text) => enter(ownItem + text, Date.now())} />}
      <Problem problem={problems[0]} />
      <NotSaved unsaved={unsaved} />
    </fieldset>
  );
}

function itemsOf({ rows, marks }: Widget, own: number): Item[] {
  return rows.map((row, index) => ({
    tick: marks?.[index]?.key ?? "",
    text: String(row.item),
    done: row.done === true,
    own: index >= rows.length - own,
  }));
}

function withAhead(kept: Item[], ahead: ReadonlyMap<string, unknown>): Item[] {
  const added = [...ahead.keys()]
    .filter((key) => key.startsWith(ownItem))
    .map((key) => key.slice(ownItem.length))
    .map((text) => ({ tick: textTick + text, text, done: false, own: true }))
    .filter((item) => !kept.some(({ tick }) => tick === item.tick));
  return [...kept, ...added]
    .filter(({ own, text }) => !own || ahead.get(ownItem + text) !== null)
    .map((item) => (ahead.has(item.tick) ? { ...item, done: ahead.get(item.tick) === true } : item));
}

function AddItem({ onAdd }: { onAdd(text: string): void }) {
  const [text, setText] = useState("");
  const add = (event: SubmitEvent) => {
    event.preventDefault();
    setText("");
    if (text.trim()) onAdd(text.trim());
  };
  return (
    <form onSubmit={add}>
      <input
        type="text"
        class="graft-input"
        dir="auto"
        maxLength={maxItemLength}
        aria-label={t("New item")}
        placeholder={t("New item")}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Button type="submit">{t("Add")}</Button>
    </form>
  );
}
