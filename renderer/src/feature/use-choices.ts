import { useRef } from "preact/hooks";
import { own } from "../format";
import type { Viewer, WidgetState } from "../generated/view";

/** The viewer's choices, and the ways to change them. */
export interface Choices {
  viewer: Viewer;
  readOnly: boolean;
  setControl(id: string, value: unknown): void;
  resetControls(): void;
  setWidget(id: string, change: Partial<WidgetState>): void;
  resetWidget(id: string): void;
  setTab(tab: string): void;
  download?: (widgetId: string) => void;
}

export function useChoices(
  viewer: Viewer,
  onViewer?: (viewer: Viewer) => void,
  download?: (id: string) => void,
): Choices {
  // Two changes may come before the next drawing; the second builds on the first.
  const latest = useRef(viewer);
  latest.current = viewer;
  const change = (to: (viewer: Viewer) => Partial<Viewer>) => {
    latest.current = { ...latest.current, ...to(latest.current) };
    onViewer?.(latest.current);
  };
  return {
    viewer,
    readOnly: !onViewer,
    download,
    setControl: (id, value) =>
      change(({ controls, widgets }) => ({ controls: { ...controls, [id]: value }, widgets: onFirstPages(widgets) })),
    resetControls: () => change(({ widgets }) => ({ controls: undefined, widgets: onFirstPages(widgets) })),
    setWidget: (id, state) =>
      change(({ widgets }) => ({
        widgets: {
          ...("drill" in state ? without(widgets, `${id}/drill`) : widgets),
          [id]: { ...own(widgets, id), ...state },
        },
      })),
    resetWidget: (id) => change(({ widgets }) => ({ widgets: without(widgets, id) })),
    setTab: (tab) => change(() => ({ tab })),
  };
}

function onFirstPages(widgets: Viewer["widgets"] = {}): Viewer["widgets"] {
  return Object.fromEntries(Object.entries(widgets).map(([id, { offset: _, offsets: __, ...rest }]) => [id, rest]));
}

function without(widgets: Viewer["widgets"] = {}, id: string): Viewer["widgets"] {
  return Object.fromEntries(Object.entries(widgets).filter(([other]) => other !== id));
}
