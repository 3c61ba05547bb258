import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../errors";
import type { View } from "../generated/view";
import { currentLanguage, t } from "../i18n";
import type { AnswerBackend, Answering, Attempt } from "./answering";
import { ChatContext } from "./chat";

const COUNTDOWN_MS = 1000;

/** Sends a card's answer, and sees it through its wait, its review and its message. Graft decides each step. */
export function useAnswering(backend: AnswerBackend, view: View | undefined): Answering {
  const chat = useContext(ChatContext);
  const [attempt, setAttempt] = useState<Attempt>({ widgets: [] });
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  /** The id of the answer that this window sent. It outlasts a lost reply, which may hide that it was stored. */
  const sent = useRef("");
  const working = useRef(false);
  const receipt = view?.card?.receipt;
  const revision = backend.revision();

  const run = async (work: () => Promise<unknown>) => {
    if (working.current) return;
    working.current = true;
    setBusy(true);
    setFailure("");
    await work().catch((error) => setFailure(messageOf(error)));
    working.current = false;
    setBusy(false);
  };
  const passes = ({ widgets }: View, step?: string) => {
    const faulty = widgets.filter(({ problems, tab }) => problems && (step === undefined || tab === step));
    if (faulty.length > 0) {
      setAttempt((last) => ({ widgets: [...last.widgets, ...faulty.map(({ id }) => id)], first: faulty[0] }));
    }
    return faulty.length === 0;
  };
  const submit = async (button: string) => {
    const whole = await backend.caughtUp();
    if (backend.revision() !== revision) {
      throw new Error(t("The card changed while you were answering. Check it, and send it again."));
    }
    if (!passes(whole)) return;
    sent.current ||= crypto.getRandomValues(new Uint32Array(4)).join("-");
    const fingerprint = whole.card?.fingerprint;
    const request = { step: "submit", id: sent.current, button, fingerprint, language: currentLanguage() } as const;
    await backend.step(revision, request, whole);
  };
  const cancel = async () => {
    const reply = await backend.step(revision, { step: "cancel", id: receipt?.id });
    if (reply.receipt?.id === receipt?.id) throw new Error(t("It was too late to cancel."));
  };
  const deliver = async (step: "claim" | "claim_again") => {
    const { message } = await backend.step(revision, { step });
    if (!message || !chat) return;
    try {
      await chat.sendMessage(message);
    } catch (refusal) {
      await backend.step(revision, { step: "refused" });
      throw refusal;
    }
    await backend.step(revision, { step: "taken" });
  };
  const propose = () => run(() => backend.step(revision, { step: "propose" }));

  const isWaiting = !!receipt?.seconds_left;
  useEffect(() => {
    if (!isWaiting) return;
    const timer = setInterval(backend.refresh, COUNTDOWN_MS);
    return () => clearInterval(timer);
  }, [isWaiting]);

  // Only a window that saw the answer being given sends it unasked. One that is opened days later offers a button.
  const witnessed = useRef("");
  const handled = useRef("");
  if (isWaiting) witnessed.current = receipt.id;
  useEffect(() => {
    if (!receipt || isWaiting || busy || handled.current === receipt.id) return;
    handled.current = receipt.id;
    const isWitness = receipt.id === sent.current || receipt.id === witnessed.current;
    if (chat && isWitness && receipt.delivery === "unsent") void run(() => deliver("claim"));
    else if (receipt.proposing && !receipt.trouble) void propose();
  }, [receipt?.id, isWaiting, busy]);

  // A cancelled answer, or that to another revision, leaves nothing behind.
  const last = useRef(receipt?.id);
  useEffect(() => {
    if (last.current && !receipt) {
      sent.current = "";
      setAttempt({ widgets: [] });
    }
    last.current = receipt?.id;
  }, [receipt?.id]);

  return {
    attempt,
    // Where Graft is out of reach the steps can still be read. Sending checks them all again.
    check: (step) =>
      backend.caughtUp().then(
        (whole) => passes(whole, step),
        () => true,
      ),
    busy,
    failure,
    overtaken: !!receipt && !!sent.current && receipt.id !== sent.current,
    inChat: !!chat,
    submit: (button) => run(() => submit(button)),
    cancel: () => run(cancel),
    propose,
    deliver: () => run(() => deliver(receipt?.delivery === "sending" ? "claim_again" : "claim")),
  };
}
