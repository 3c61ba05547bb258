import "./answer.css";

import { useContext, useRef } from "preact/hooks";
import { t } from "../i18n";
import { Button, isAllReadable, PrimaryButton } from "../parts";
import { Failure } from "../parts/failure";
import { type Answering, AnsweringContext } from "./answering";
import type { FootProps } from "./card-parts";
import { Receipt } from "./receipt";

/** The end of a card: its buttons, and once it is answered its receipt. */
export function CardFoot({ view, card, isLast, children }: FootProps) {
  const answering = useContext(AnsweringContext);
  const foot = useRef<HTMLDivElement>(null);
  const submit = view.widgets.find(({ id }) => id === card.widget);
  const { receipt } = card;
  // These buttons go away when pressed. The foot takes the focus, or the keyboard would start again from the top.
  const holdFocus = ({ target }: MouseEvent) =>
    (target as Element).closest("button") && foot.current?.focus({ preventScroll: true });
  return (
    <div ref={foot} class="graft-card-foot" tabIndex={-1} onClickCapture={holdFocus}>
      {card.outdated && !receipt && (
        <p class="graft-alert" data-tone="warning">
          {t("This card is outdated. You can still answer it, and your answer will say so.")}
        </p>
      )}
      {submit?.state === "error" && !receipt && (
        <div class="graft-alert graft-failure" data-tone="danger">
          <strong>{t("This cannot be shown.")}</strong> <Failure message={submit.message} sentence={submit.sentence} />
        </div>
      )}
      <div aria-live="polite">{receipt && <Receipt card={card} receipt={receipt} answering={answering} />}</div>
      {answering && !receipt && isLast && (
        <Buttons card={card} answering={answering} view={view}>
          {children}
        </Buttons>
      )}
      {answering?.failure && !receipt && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {t("Not sent: {reason}", { reason: answering.failure })}
        </p>
      )}
    </div>
  );
}

/** The label that the engine gives a button which the blueprint does not name. */
const DEFAULT_BUTTON = "Send";

function Buttons({ card, answering, view, children }: Omit<FootProps, "isLast"> & { answering: Answering }) {
  const { attempt, busy } = answering;
  const isHeldUp = view.widgets.some(({ id, problems }) => problems && attempt.widgets.includes(id));
  return (
    <div class="graft-card-buttons graft-on-screen">
      {card.buttons.map((label, index) => {
        const Shape = index === 0 ? PrimaryButton : Button;
        return (
          <Shape
            key={label}
            data-submit
            aria-disabled={busy}
            onClick={({ currentTarget }) => isAllReadable(currentTarget) && answering.submit(label)}
          >
            <bdi>{label === DEFAULT_BUTTON ? t("Send") : label}</bdi>
          </Shape>
        );
      })}
      {children}
      <span class={isHeldUp ? "graft-problem" : "graft-muted"} role="status">
        {isHeldUp
          ? t("Some answers need another look.")
          : card.proposes && t("This opens a review. Nothing changes until you confirm it.")}
      </span>
    </div>
  );
}
