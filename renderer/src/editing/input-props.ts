import type { Choice } from "../generated/blueprint";
import type { Ask } from "../generated/view";

/** The input for one asked value. Undefined is not given yet; null clears the value in the app. */
export interface InputProps {
  id: string;
  ask: Ask;
  value: unknown;
  choices(): Promise<Choice[]>;
  onChange(value: unknown): void;
}
