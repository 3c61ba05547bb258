import type { CellFault } from "./generated/view";

/** The message of whatever was thrown. */
export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

/** Graft's answer that it did not do what was asked. Any other failure leaves that open. */
export class Refused<Reply = { faults?: CellFault[] }> extends Error {
  constructor(
    message: string | undefined,
    readonly reply: Reply,
  ) {
    super(message);
  }
}
