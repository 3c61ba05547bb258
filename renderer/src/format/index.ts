import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { createFormat, type Format } from "./format";

export { createFormat, type Format, idLabel, isRef, missing, own, type Style } from "./format";

export const FormatContext = createContext<Format | undefined>(undefined);

/** The format of the nearest Themed. */
export function useFormat(): Format {
  return useContext(FormatContext) ?? createFormat({ locale: "en", now: Date.now() });
}
