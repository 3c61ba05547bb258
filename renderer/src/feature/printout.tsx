import { type ComponentChildren, render } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import type { View, Widget } from "../generated/view";
import { t } from "../i18n";
import { HeadingLevel } from "../parts";
import { Themed } from "../theme";

/** Asks for the view with every row. */
export interface AllRows {
  ask(): Promise<View>;
  /** Holds up the page until it has the answer, as the browser's own Print needs. Not every transport can. */
  askBlocking?: () => View;
}

/** The view with every row, or undefined where it could not be had. */
type Answer = { whole: View | undefined };

/** Each feature on the page gets its rows with this, and forgets them with the function that it gives. */
const preparers = new Set<() => Promise<() => void>>();
let preparing = false;

/** Prints the page once every feature on it has all its rows. */
export async function printAllRows(): Promise<void> {
  if (preparing) return;
  preparing = true;
  const forgetters = await Promise.all([...preparers].map((prepare) => prepare()));
  preparing = false;
  print();
  for (const forget of forgetters) forget();
}

interface Props {
  /** What is on the screen. */
  view: View;
  /** Without it, the view holds every row already. */
  allRows?: AllRows;
  draw(view: View): ComponentChildren;
}

/**
 * Stands in for its feature on paper, with every row and nothing to press. It is a tree of its own, because the
 * browser lays out the pages as soon as beforeprint has been handled, and only render() draws at once.
 */
export function Printout(props: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const level = useContext(HeadingLevel);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    let prepared: Answer | undefined;
    const isShown = () => element.parentElement?.checkVisibility?.({ visibilityProperty: true }) !== false;
    const prepare = async () => {
      const { allRows } = latest.current;
      if (allRows && isShown()) prepared = { whole: await allRows.ask().catch(() => undefined) };
      return () => {
        prepared = undefined;
      };
    };
    const fill = () => {
      if (!isShown()) return;
      const { whole } = prepared ?? askNow(latest.current);
      const paper = <Paper {...latest.current} whole={whole} />;
      render(<HeadingLevel.Provider value={level}>{paper}</HeadingLevel.Provider>, element);
    };
    const takeShortcut = (event: KeyboardEvent) => {
      const { allRows } = latest.current;
      if (!allRows || allRows.askBlocking || !isPrintShortcut(event)) return;
      event.preventDefault();
      void printAllRows();
    };
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("beforeprint", fill, { signal });
    addEventListener("afterprint", () => render(null, element), { signal });
    addEventListener("keydown", takeShortcut, { signal, capture: true });
    preparers.add(prepare);
    return () => {
      listening.abort();
      preparers.delete(prepare);
      render(null, element);
    };
  }, []);

  return <div class="graft-printout" ref={holder} />;
}

function isPrintShortcut({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): boolean {
  return key === "p" && (ctrlKey || metaKey) && !shiftKey && !altKey;
}

function askNow({ view, allRows }: Props): Answer {
  try {
    return { whole: allRows ? allRows.askBlocking?.() : view };
  } catch {
    return { whole: undefined }; // the paper says what is missing
  }
}

/** A widget whose every row could not be had is printed as it is on the screen, under a warning. */
function Paper({ view, whole, draw }: Props & Answer) {
  const isWhole = (widget: Widget) => widget.state === "ready" && widget.drill?.state !== "loading";
  const present = view.draft ? [] : view.widgets; // a draft is never printed
  const onScreen = (widget: Widget) => present.find(({ id }) => id === widget.id) ?? widget;
  const widgets = whole?.widgets.map((widget) => (isWhole(widget) ? widget : onScreen(widget))) ?? present;
  const cut = (!whole && view.draft) || widgets.some((widget) => !whole?.widgets.includes(widget) && isCut(widget));
  return (
    <>
      {cut && (
        <Themed locale={view.locale}>
          <p class="graft-alert" data-tone="warning">
            {t("Not every row could be fetched for printing. Some parts hold only the rows that were on the screen.")}
          </p>
        </Themed>
      )}
      {draw({ ...(whole ?? view), widgets, draft: undefined })}
    </>
  );
}

function isCut({ rows, total, drill }: Widget): boolean {
  return rows.length < total || (!!drill && isCut(drill));
}
