import { createContext } from "preact";

/** The conversation that shows a card. */
export interface Chat {
  /** Adds a message in the person's name. It rejects if the host did not take it. */
  sendMessage(text: string): Promise<void>;
}

/** Absent on Graft's own board, where an answer is only stored. */
export const ChatContext = createContext<Chat | undefined>(undefined);
