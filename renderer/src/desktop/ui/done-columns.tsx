import { Checkbox } from "@hermes/plugin-sdk";
import { useEffect, useState } from "react";
import { t } from "../../i18n";
import { DoneChooser, remarkOn } from "../../owner/done/choosing";
import { Quiet } from "./parts";
import { usePlugin } from "./root";

/** Which columns of each project hold finished work. */
export function DoneColumns() {
  const { profile } = usePlugin();
  const [, redraw] = useState({});
  const [chooser, setChooser] = useState<DoneChooser>();
  useEffect(() => setChooser(new DoneChooser(profile.act.bind(profile), () => redraw({}))), [profile]);
  if (!chooser?.boards) return <p role="status">{t("Loading…")}</p>;
  return (
    <>
      <p className="graft-muted">
        {t("A task in a ticked column counts as done in every feature, so it is never overdue.")}
      </p>
      <ul className="graft-list">
        {chooser.boards.map((board) => (
          <li key={board.project} className="graft-item" data-project={board.project}>
            <div className="graft-grow">
              <strong dir="auto">{board.name}</strong>
              {board.columns.map(({ name, done }) => (
                // biome-ignore lint/a11y/noLabelWithoutControl: Hermes' Checkbox is one
                <label key={name} className="graft-row">
                  <Checkbox checked={done} onCheckedChange={() => chooser.toggle(board, name)} />
                  <bdi>{name}</bdi>
                </label>
              ))}
              <p className="graft-muted">{remarkOn(board)}</p>
            </div>
            {board.chosen && <Quiet onClick={() => chooser.reset(board)}>{t("Use the default")}</Quiet>}
          </li>
        ))}
      </ul>
    </>
  );
}
