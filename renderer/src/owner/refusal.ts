import type { Reply } from "../generated/owner";
import { say } from "../i18n";

/** Graft's answer that it did not do what was asked, worded for the owner. */
export class Refusal extends Error {
  constructor(readonly reply: Reply) {
    super(wordsOf(reply));
  }
}

function wordsOf({ error, sentence, problems }: Reply): string | undefined {
  if (sentence) return say(sentence);
  return problems?.map(({ message, sentence }) => (sentence ? say(sentence) : message)).join("\n") ?? error;
}
