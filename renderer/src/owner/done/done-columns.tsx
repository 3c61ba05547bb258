import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { ProjectBoard } from "../../generated/connectors";
import type { Reply, Request } from "../../generated/owner";
import { t } from "../../i18n";
import { Button } from "../../parts/button";
import { useOwner } from "../context";
import { ForEachApp } from "../for-each-app";
import "./done-columns.css";

/** Which columns of each project hold finished work. */
export function DoneColumns() {
  return (
    <ForEachApp has={(app) => app.has_columns}>{({ name }, tabs) => <Projects app={name} tabs={tabs} />}</ForEachApp>
  );
}

function Projects({ app, tabs }: { app: string; tabs: ComponentChildren }) {
  const { act } = useOwner();
  const [, redraw] = useState({});
  const [chooser] = useState(
    () =>
      new DoneChooser(
        (request) => act({ ...request, app }),
        () => redraw({}),
      ),
  );
  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <div>
          <h2>{t("Done columns")}</h2>
          <p>{t("A task in a ticked column counts as done in every feature, so it is never overdue.")}</p>
        </div>
      </header>
      {tabs}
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
      {board.chosen && <Button onClick={() => chooser.reset(board)}>{t("Use the default")}</Button>}
    </li>
  );
}

/** The projects' done columns as a pane shows them. A tick shows at once, and is taken back if Graft refuses it. */
class DoneChooser {
  private kept?: ProjectBoard[];
  /** The ticks of each project that Graft has not answered yet. */
  private readonly ahead = new Map<number, ProjectBoard>();
  private last = Promise.resolve();

  /** act shows a refusal, and then gives undefined. */
  constructor(
    private readonly act: (request: Request) => Promise<Reply | undefined>,
    private readonly onChange: () => void,
  ) {
    this.send({ op: "done_columns" });
  }

  /** Undefined until they are read. */
  get boards(): ProjectBoard[] | undefined {
    return this.kept?.map((board) => this.ahead.get(board.project) ?? board);
  }

  toggle(board: ProjectBoard, name: string): void {
    const columns = board.columns.map((column) => (column.name === name ? { name, done: !column.done } : column));
    const names = columns.filter(({ done }) => done).map((column) => column.name);
    const chosen = { ...board, columns, chosen: true };
    this.ahead.set(board.project, chosen);
    this.onChange();
    this.send({ op: "choose_done", project: board.project, columns: names }, chosen);
  }

  reset({ project }: ProjectBoard): void {
    this.send({ op: "choose_done", project });
  }

  /** One at a time, so that the last choice made is the last one saved. */
  private send(request: Request, chosen?: ProjectBoard): void {
    this.last = this.last.then(async () => {
      const reply = await this.act(request);
      this.kept = reply ? (reply.boards ?? []) : (this.kept ?? []);
      if (chosen && this.ahead.get(chosen.project) === chosen) this.ahead.delete(chosen.project);
      this.onChange();
    });
  }
}

/** What is said under a project's columns, if anything. */
function remarkOn({ trouble, columns }: ProjectBoard): string | undefined {
  if (trouble) return t("Its columns cannot be read: {reason}", { reason: trouble });
  return columns.some(({ done }) => done) ? undefined : t("Only closed tasks count as done here.");
}
