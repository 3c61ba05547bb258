import "./steps.css";

import { useContext, useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { AnsweringContext } from "../answer/answering";
import { cardParts } from "../answer/card-parts";
import { own, useFormat } from "../format";
import type { View, Widget } from "../generated/view";
import { t } from "../i18n";
import { Button, Icon, isAllReadable, PlainButton, PrimaryButton } from "../parts";
import { useEntering } from "../widgets/input/entering";
import { Grid } from "./layout";
import type { Choices } from "./use-choices";

/** The entry of a card's submit widget that keeps the step which its draft has come to. */
const STEP_ENTRY = "step";

export interface Place {
  titles: string[];
  current: number;
}

/** The steps of a view and the open one. A card that is opened anew goes on where it was left. */
export function usePlace({ widgets, card }: View, { viewer }: Choices): Place {
  const left = useRef(card && own(own(card.entries, card.widget), STEP_ENTRY));
  const titles = [...new Set(widgets.flatMap(({ tab }) => tab ?? []))];
  return { titles, current: Math.max(titles.indexOf(viewer.tab ?? String(left.current)), 0) };
}

interface Props {
  view: View;
  widgets: Widget[];
  place: Place;
  choices: Choices;
}

/** Shows one step at a time. Going on takes the step's inputs to be in order; going back takes nothing. */
export function Steps({ view, widgets, place: { titles, current }, choices }: Props) {
  const { card } = view;
  const format = useFormat();
  const answering = useContext(AnsweringContext);
  const { enter } = useEntering(card?.widget ?? "");
  const panel = useRef<HTMLElement>(null);
  const turned = useRef(false);
  const title = titles[current] ?? "";
  useLayoutEffect(() => {
    if (turned.current) panel.current?.focus();
    turned.current = false;
  }, [title]);

  const turnTo = async (to: number) => {
    if (to > current && !isAllReadable(panel.current)) return;
    for (const passed of titles.slice(current, to)) {
      if ((await answering?.check(passed)) === false) return;
    }
    const next = titles[to] ?? title;
    turned.current = next !== title;
    choices.setTab(next);
    if (card) enter(STEP_ENTRY, next);
  };
  const isLast = current === titles.length - 1;
  const back = current > 0 && <Button onClick={() => turnTo(current - 1)}>{t("Back")}</Button>;
  const sends = isLast && !!card && !card.receipt;
  return (
    <div class="graft-steps">
      <ol aria-label={t("Steps")}>
        {titles.map((name, i) => (
          <li key={name} data-passed={i < current || undefined}>
            <PlainButton aria-current={i === current ? "step" : undefined} onClick={() => turnTo(i)}>
              <span class="graft-step-number">{i < current ? <Icon name="done" /> : format.number(i + 1)}</span>
              <bdi>{name}</bdi>
            </PlainButton>
          </li>
        ))}
      </ol>
      <section ref={panel} tabIndex={-1} aria-label={title}>
        <Grid widgets={widgets.filter(({ tab }) => tab === title)} choices={choices} />
      </section>
      <div class="graft-step-buttons">
        {!isLast && <PrimaryButton onClick={() => turnTo(current + 1)}>{t("Next")}</PrimaryButton>}
        {!sends && back}
      </div>
      {card && (
        <cardParts.Foot view={view} card={card} isLast={isLast}>
          {back}
        </cardParts.Foot>
      )}
    </div>
  );
}

/** Opens the tab or step of the input that held up an attempt to go on. */
export function useTurnToProblem(choices: Choices): void {
  const attempt = useContext(AnsweringContext)?.attempt;
  useEffect(() => {
    if (attempt?.first?.tab) choices.setTab(attempt.first.tab);
  }, [attempt]);
}
