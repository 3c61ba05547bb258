import { useId } from "preact/hooks";
import { t } from "../../i18n";
import { Icon, LinkButton } from "../../parts";

interface Props {
  labels: string[];
  values: unknown[];
  /** A list, where many may be chosen. */
  value: unknown;
  many?: boolean;
  /** Offers to take a single choice back, which a radio button cannot do. */
  clearable?: boolean;
  onValue(value: unknown): void;
}

/** Radio buttons, or checkboxes for a choice of many. They belong in a named group. */
export function Options({ labels, values, value, many, clearable, onValue }: Props) {
  const name = useId();
  const chosen = [value].flat();
  const toggled = (option: unknown) => values.filter((other) => chosen.includes(other) !== (other === option));
  return (
    <div class="graft-options">
      {values.map((option, i) => (
        <label key={JSON.stringify(option)} class="graft-option">
          <input
            {...({ type: many ? "checkbox" : "radio" } as object)}
            name={name}
            checked={chosen.includes(option)}
            onChange={() => onValue(many ? toggled(option) : option)}
          />
          <bdi>{labels[i]}</bdi>
        </label>
      ))}
      {clearable && !many && values.includes(value) && (
        <LinkButton onClick={() => onValue(null)}>{t("Clear")}</LinkButton>
      )}
    </div>
  );
}

interface RatingProps extends Pick<Props, "value" | "clearable" | "onValue"> {
  stars: number;
}

/** Radio buttons that are drawn as stars. */
export function Rating({ stars, value, clearable, onValue }: RatingProps) {
  const name = useId();
  const given = typeof value === "number" ? value : 0;
  return (
    <div class="graft-rating">
      {Array.from({ length: stars }, (_, i) => i + 1).map((n) => (
        <label key={n} data-filled={n <= given || undefined}>
          <input
            type="radio"
            name={name}
            aria-label={t("{n} of {total}", { n, total: stars })}
            checked={n === given}
            onChange={() => onValue(n)}
          />
          <Icon name="star" />
        </label>
      ))}
      {clearable && given > 0 && <LinkButton onClick={() => onValue(null)}>{t("Clear")}</LinkButton>}
    </div>
  );
}
