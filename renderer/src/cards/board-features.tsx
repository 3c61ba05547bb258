import { type ComponentChildren, createPortal } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { DraftBar } from "../editing";
import { Feature, Themed, WhatIfChip } from "../feature";
import { Controls } from "../feature/controls";
import { Notices } from "../feature/notices";
import { useChoices } from "../feature/use-choices";
import type { Board } from "../generated/connectors";
import type { Pending } from "../generated/service";
import type { View } from "../generated/view";
import { t } from "../i18n";
import { type Client, type Live, LiveFeature, ReportTools, type Subject } from "../session";
import { CardParts, ColumnFigures } from "./card-parts";
import { type Contents, LiveBoard } from "./live-board";
import { PendingMarks } from "./pending-marks";
import { DropNotice, Failures, isOn, Switches } from "./switches";
import { isOnBoard } from "./widgets";

interface Props {
  slots: Board;
  /** The slot above the board. */
  host: Element;
  subjects: Subject[];
  pending: Pending[];
  pane?: string;
}

/** Every feature of one of the app's own boards. */
export function BoardFeatures({ slots, host, subjects, pending, pane }: Props) {
  const [board] = useState(() => new LiveBoard(slots, host.parentElement ?? host));
  const [contents, setContents] = useState(board.contents);
  const [tray, setTray] = useState<HTMLDivElement | null>(null);
  const [hidden, setHidden] = useState<number[]>([]);
  const [drops, setDrops] = useState(0);
  useLayoutEffect(
    () =>
      board.follow({
        onRedraw(now) {
          setContents(now);
          subjects[0]?.client.follower.pollNow(); // a card may have moved, and the figures must follow
        },
        onHidden: (now) => setHidden((before) => (before.join() === now.join() ? before : now)),
        onOrderedDrop: () => setDrops((count) => count + 1),
      }),
    [],
  );
  // Dragging a card changes the order of the page and not what must be asked for.
  const sorted = contents.cards.toSorted((a, b) => a - b);
  const cards = useMemo(() => sorted, [sorted.join()]);

  return (
    <div class="graft-board-features">
      {subjects.map((subject, rank) => (
        <LiveFeature key={subject.feature} {...subject} cards={cards} hidden={hidden}>
          {(live) => (
            <BoardFeature
              live={live}
              client={subject.client}
              board={board}
              contents={contents}
              feature={subject.feature}
              rank={rank}
              tray={tray}
              drops={drops}
            />
          )}
        </LiveFeature>
      ))}
      <PendingMarks board={board} cards={cards} pageKey={slots.key} pending={pending} pane={pane} />
      <div class="graft graft-tray" ref={setTray} />
    </div>
  );
}

interface BoardFeatureProps {
  live: Live & { view: View };
  client: Client;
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
function BoardFeature({ live, client, feature, rank, board, contents, tray, drops }: BoardFeatureProps) {
  const { view, viewer, setViewer, download, allRows } = live;
  const choices = useChoices(viewer, setViewer);
  const decorating = view.widgets.filter(isOnBoard);
  const on = decorating.filter((widget) => isOn(widget, viewer));
  const widgets = useMemo(() => on, [view.widgets, on.map(({ id }) => id).join()]);
  useLayoutEffect(() => board.affect(feature, rank, widgets), [widgets, rank]);
  const hasPanel = decorating.length < view.widgets.length;
  const namedBySwitch = decorating.length === 1 && decorating[0]?.title === view.title;
  const tools = <ReportTools client={client} request={live.request} title={view.title} />;

  return (
    <Themed locale={view.locale} zone={view.zone} today={view.today} class="graft-board-feature">
      {hasPanel && (
        <Feature
          view={view}
          viewer={viewer}
          onViewer={setViewer}
          onDownload={download}
          allRows={allRows}
          headerExtras={tools}
        />
      )}
      <div class="graft-board-line" data-feature={feature}>
        {!hasPanel && !namedBySwitch && (
          <strong dir="auto" title={view.description}>
            {view.title}
          </strong>
        )}
        {!hasPanel && view.shared_by && (
          <span class="graft-muted">{t("Shared by {name}", { name: view.shared_by })}</span>
        )}
        <Switches widgets={decorating} live={live} />
        {!hasPanel && <Controls controls={view.controls} choices={choices} />}
        {!hasPanel && <WhatIfChip view={view} />}
        {!hasPanel && tools}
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
