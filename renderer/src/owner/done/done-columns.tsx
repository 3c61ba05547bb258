import { useState } from "preact/hooks";
import type { ProjectBoard } from "../../generated/connectors";
import { t } from "../../i18n";
import { useOwner } from "../context";
import { Empty } from "../notices";
import { DoneChooser, remarkOn } from "./choosing";
import "./done-columns.css";

/** Which columns of each project hold finished work. */
export function DoneColumns() {
  return useOwner().overview.connection.connected ? <Projects /> : <Empty title={t("No app connected")} />;
}

function Projects() {
  const { act } = useOwner();
  const [, redraw] = useState({});
  const [chooser] = useState(() => new DoneChooser(act, () => redraw({})));
  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <div>
          <h2>{t("Done columns")}</h2>
          <p>{t("A task in a ticked column counts as done in every feature, so it is never overdue.")}</p>
        </div>
      </header>
      {!chooser.boards && <p role="status">{t("Loading…")}</p>}
      <ul class="feature-list">
        {chooser.boards?.map((board) => (
          <Project key={board.project} board={board} chooser={chooser} />
        ))}
      </ul>
    </section>
  );
}

function Project({ board, chooser }: { board: ProjectBoard; chooser: DoneChooser }) {
  const remark = remarkOn(board);
  return (
    <li data-project={board.project}>
      <fieldset class="done-columns">
        <legend dir="auto">{board.name}</legend>
        {board.columns.map(({ name, done }) => (
          <label key={name}>
            <input type="checkbox" checked={done} onChange={() => chooser.toggle(board, name)} />
            <bdi>{name}</bdi>
          </label>
        ))}
        {remark && <p class="graft-muted">{remark}</p>}
      </fieldset>
      {board.chosen && (
        <button type="button" class="graft-button" onClick={() => chooser.reset(board)}>
          {t("Use the default")}
        </button>
      )}
    </li>
  );
}
