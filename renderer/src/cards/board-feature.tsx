import { type ComponentChildren, createPortal } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { DraftBar } from "../editing";
import { Feature, Themed } from "../feature";
import { Controls } from "../feature/controls";
import { Notices } from "../feature/notices";
import { useChoices } from "../feature/use-choices";
import type { View } from "../generated/view";
import type { Live } from "../session";
import { CardParts } from "./card-parts";
import { ColumnFigures } from "./column-figures";
import { DropNotice } from "./drop-notice";
import type { Contents, LiveBoard } from "./live-board";
import { Failures, isOn, Switches } from "./switches";
import { isOnBoard } from "./widgets";

interface Props {
  live: Live & { view: View };
  feature: string;
  /** The feature's place among the board's. */
  rank: number;
  board: LiveBoard;
  contents: Contents;
  /** Holds the drafts of all features in view, however far the board is scrolled. */
  tray: Element | null;
  /** How many cards have been dropped into a list that a feature orders. */
  drops: number;
}

/** One feature on the app's board: a line of switches and controls above it, or a whole panel, and its decorations. */
export function BoardFeature({ live, feature, rank, board, contents, tray, drops }: Props) {
  const { view, viewer, setViewer, download, allRows } = live;
  const choices = useChoices(viewer, setViewer);
  const decorating = view.widgets.filter(isOnBoard);
  const on = decorating.filter((widget) => isOn(widget, viewer));
  const widgets = useMemo(() => on, [view.widgets, on.map(({ id }) => id).join()]);
  useLayoutEffect(() => board.affect(feature, rank, widgets), [widgets, rank]);
  const hasPanel = decorating.length < view.widgets.length;
  const namedBySwitch = decorating.length === 1 && decorating[0]?.title === view.title;

  return (
    <Themed locale={view.locale} zone={view.zone} today={view.today} class="graft-board-feature">
      {hasPanel && <Feature view={view} viewer={viewer} onViewer={setViewer} onDownload={download} allRows={allRows} />}
      <div class="graft-board-line" data-feature={feature}>
        {!hasPanel && !namedBySwitch && (
          <strong dir="auto" title={view.description}>
            {view.title}
          </strong>
        )}
        <Switches widgets={decorating} live={live} />
        {!hasPanel && <Controls controls={view.controls} choices={choices} />}
      </div>
      {!hasPanel && <Notices view={view} />}
      {tray && (
        <InTray tray={tray}>
          <DropNotice widgets={widgets} drops={drops} live={live} />
          {!hasPanel && <DraftBar />}
        </InTray>
      )}
      <Failures widgets={widgets} />
      <CardParts board={board} cards={contents.cards} widgets={widgets} rank={rank} />
      <ColumnFigures board={board} headings={contents.headings} widgets={widgets} rank={rank} />
    </Themed>
  );
}

function InTray({ tray, children }: { tray: Element; children: ComponentChildren }) {
  const [part] = useState(() => document.createElement("div"));
  useLayoutEffect(() => {
    tray.append(part);
    return () => part.remove();
  }, [tray]);
  return createPortal(children, part);
}
