/** Short enough for the owner to see all of it at once, where a page hands it to the pane. */
export const MAX_WISH = 1_000;

/** What the person wants changed in a feature. */
export interface ChangeRequest {
  feature: string;
  wish: string;
}

/** Passes a request on, and says how far it got: to the chat, or to the pane for the owner to send. It rejects if to neither. */
export type ChangeSender = (request: ChangeRequest) => Promise<"sent" | "offered">;

let sender: ChangeSender | undefined;

/** For a host that has a chat. In any other, the request is copied. */
export function sendChangesWith(send: ChangeSender): void {
  sender = send;
}

export function changeSender(): ChangeSender | undefined {
  return sender;
}

/** Words a request so that any agent reaches for Graft, and revises the feature instead of making a second one. */
export function promptFor({ feature, wish }: ChangeRequest): string {
  return `Revise the Graft feature ${feature}: ${wish.trim()}`;
}
