import { useId, useRef } from "preact/hooks";
import { t } from "../i18n";
import { TypedInput } from "../parts";
import { ChoiceInput } from "./choice-input";
import type { InputProps } from "./input-props";
import { TimeInput } from "./time-input";

export function AskInput(props: Omit<InputProps, "id">) {
  const { ask, value, onChange } = props;
  const id = useId();
  const beforeRemoving = useRef<unknown>(undefined);
  if (value !== null) beforeRemoving.current = value;
  const Input = ask.listed ? ChoiceInput : (inputs[ask.kind] ?? TextInput);
  return (
    <div class="graft-ask">
      <label for={id}>
        {t(ask.label)} {ask.optional && <small>{t("(optional)")}</small>}
      </label>
      <Input {...props} id={id} />
      {ask.clearable && !ask.listed && (
        <label class="graft-ask-clear">
          <input
            type="checkbox"
            checked={value === null}
            onChange={(event) => onChange(event.currentTarget.checked ? null : beforeRemoving.current)}
          />
          {t("Remove the value")}
        </label>
      )}
    </div>
  );
}

const inputs: Record<string, typeof TextInput> = {
  time: TimeInput,
  number: NumberOrDate,
  date: NumberOrDate,
  bool: BoolInput,
};

function TextInput({ id, ask, value, onChange }: InputProps) {
  const common = {
    id,
    dir: "auto",
    required: !ask.optional,
    disabled: value === null,
    value: String(value ?? ""),
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value || undefined),
  } as const;
  if (ask.multiline) return <textarea class="graft-input" {...common} rows={4} />;
  return <input {...common} type="text" class="graft-input" />;
}

function NumberOrDate({ id, ask, value, onChange }: InputProps) {
  return (
    <TypedInput
      id={id}
      kind={ask.kind === "date" ? "date" : "number"}
      required={!ask.optional}
      disabled={value === null}
      value={value}
      onValue={(typed) => onChange(typed ?? undefined)}
    />
  );
}

function BoolInput(props: InputProps) {
  const options = [
    { value: true, label: t("Yes") },
    { value: false, label: t("No") },
  ];
  return <ChoiceInput {...props} choices={() => Promise.resolve(options)} />;
}
