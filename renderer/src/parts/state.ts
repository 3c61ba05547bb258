import type { WidgetState } from "../generated/view";

/** Names a figure for WidgetState.drill: its field, and the marks of the rows that it stands for. */
export function drillKey(field: string, ...markKeys: string[]): string {
  return JSON.stringify([field, ...markKeys]);
}

/** The change that opens the rows behind a figure, or closes them if they are open. */
export function drilled(state: WidgetState, key: string): Partial<WidgetState> {
  return { drill: state.drill === key ? undefined : key };
}

/** The change that switches a row, group or series. */
export function toggled({ toggled: keys = [] }: WidgetState, key: string): Partial<WidgetState> {
  return { toggled: keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key] };
}
