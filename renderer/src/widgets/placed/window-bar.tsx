import type { Window } from "../../generated/widget";
import { t } from "../../i18n";
import { Button, Icon } from "../../parts";
import type { WidgetProps } from "../props";

interface Props extends Pick<WidgetProps, "setState" | "readOnly"> {
  window: Window;
  title: string;
  /** Each zoom with its label. */
  zooms: Record<string, string>;
  /** The window holds everything, so there is nowhere to move to. */
  whole?: boolean;
  /** The anchor that "Today" sets. */
  today?: string;
  /** Other days have other rows, so turning goes back to the first page. */
  pagesFollow?: boolean;
}

/** Names the days shown, moves to others, and zooms. */
export function WindowBar({ window: shown, title, zooms, whole, today, pagesFollow, setState, readOnly }: Props) {
  const moveTo = (anchor: string | undefined) => () => setState({ anchor, ...(pagesFollow && { offset: undefined }) });
  return (
    <div class="graft-window-bar">
      {!readOnly && !whole && (
        <span class="graft-on-screen">
          <Button aria-label={t("Earlier")} onClick={moveTo(shown.previous)}>
            <Icon name="back" />
          </Button>
          <Button onClick={moveTo(today)}>{t("Today")}</Button>
          <Button aria-label={t("Later")} onClick={moveTo(shown.next)}>
            <Icon name="next" />
          </Button>
        </span>
      )}
      <strong aria-live="polite">{title}</strong>
      {!readOnly && (
        <span class="graft-on-screen">
          {Object.entries(zooms).map(([zoom, label]) => (
            <Button key={zoom} aria-pressed={zoom === shown.zoom} onClick={() => setState({ zoom })}>
              {label}
            </Button>
          ))}
        </span>
      )}
    </div>
  );
}
