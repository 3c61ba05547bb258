import { useEffect, useState } from "preact/hooks";
import { FollowedReview } from "../editing/followed-review";
import { useFormat } from "../format";
import type { Card, Receipt as Given } from "../generated/view";
import { say, t } from "../i18n";
import { Button, Icon } from "../parts";
import type { Answering } from "./answering";

interface Props {
  card: Card;
  receipt: Given;
  answering: Answering | undefined;
}

/** A longer answer is folded away, since the locked inputs say the same. */
const OPEN_LINES = 3;
const OPEN_CHARACTERS = 120;

/** Says when a card was answered and with what, and what has become of the answer. */
export function Receipt({ card, receipt, answering }: Props) {
  const format = useFormat();
  const { lines, seconds_left: seconds } = receipt;
  const isShort = lines.length <= OPEN_LINES && lines.every(({ text }) => text.length <= OPEN_CHARACTERS);
  const answers = (
    <dl>
      {lines.map(({ label, text }, index) => (
        <div key={index}>
          <dt class={label ? undefined : "graft-unseen"} dir="auto">
            {label ?? t("Your answer")}
          </dt>
          <dd dir="auto">{text}</dd>
        </div>
      ))}
    </dl>
  );
  return (
    <div class="graft-receipt" data-tone={seconds ? "info" : "success"} data-delivery={receipt.delivery}>
      {seconds ? (
        <div class="graft-receipt-line">
          <strong aria-hidden="true">{t("Sending in {n} s…", { n: seconds })}</strong>
          <span class="graft-unseen">{t("An answer is on its way, and can still be cancelled.")}</span>
          {answering && <Button onClick={answering.cancel}>{t("Cancel")}</Button>}
        </div>
      ) : (
        <div class="graft-receipt-line">
          <strong>
            <Icon name="done" />{" "}
            <time dateTime={receipt.at}>{t("Answered on {time}", { time: format.dateTime(receipt.at) })}</time>
          </strong>
          {answering?.inChat && <Delivery receipt={receipt} answering={answering} />}
        </div>
      )}
      {answering?.overtaken && <p>{t("Another window answered first, so yours was not sent.")}</p>}
      {receipt.outdated && <p>{t("This answers an outdated version of the card.")}</p>}
      {isShort || card.changed || !answering ? (
        answers
      ) : (
        <details>
          <summary>{t("Your answer")}</summary>
          {answers}
        </details>
      )}
      {receipt.review && <FollowedReview id={receipt.review} />}
      {receipt.trouble && (
        <div class="graft-receipt-line">
          <span class="graft-problem">{t("No review was opened: {reason}", { reason: say(receipt.trouble) })}</span>
          {answering && !card.outdated && (
            <Button aria-disabled={answering.busy} onClick={answering.propose}>
              {t("Try again")}
            </Button>
          )}
        </div>
      )}
      {answering?.failure && (
        <p class="graft-problem graft-sentence" role="alert">
          {answering.failure}
        </p>
      )}
    </div>
  );
}

/** How long another window may take over the message before this one offers to send it. */
const PATIENCE_MS = 5000;

function Delivery({ receipt: { delivery }, answering }: { receipt: Given; answering: Answering }) {
  const [waited, setWaited] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setWaited(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (delivery === "sent") return <span class="graft-muted">{t("Sent to the chat")}</span>;
  if (answering.busy || !(waited || answering.failure)) return null;
  return (
    <span class="graft-undelivered graft-on-screen">
      {delivery === "unsent" ? t("It is saved, but the chat has not got it.") : t("The chat may not have got it.")}
      <Button onClick={answering.deliver}>{delivery === "unsent" ? t("Send to the chat") : t("Send again")}</Button>
    </span>
  );
}
