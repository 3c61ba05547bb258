import type { Format } from "../format";
import type { Control, Option } from "../generated/view";

export interface InputProps {
  id: string;
  control: Control;
  /** A remembered value can be anything. */
  value: unknown;
  set: (value: unknown) => void;
}

export function optionLabel(format: Format, control: Control, { value, label }: Option): string {
  return control.kind === "date" || control.kind === "bool" ? format.value(value, control) : label;
}

export function chosenOptions({ options = [] }: Control, value: unknown): Option[] {
  const values = [value].flat();
  return options.filter((option) => values.includes(option.value));
}

export function chosenLabels(format: Format, control: Control, value: unknown): string[] {
  return chosenOptions(control, value).map((option) => optionLabel(format, control, option));
}
