import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Board } from "../generated/connectors";
import { LiveFeature, type Subject } from "../session";
import { BoardFeature } from "./board-feature";
import { LiveBoard } from "./live-board";

interface Props {
  slots: Board;
  /** The slot above the board. */
  host: Element;
  subjects: Subject[];
}

/** Every feature of one of the app's own boards. */
export function BoardFeatures({ slots, host, subjects }: Props) {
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
      <div class="graft graft-tray" ref={setTray} />
    </div>
  );
}
