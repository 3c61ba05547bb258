import "./task-history.css";

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { HistoryStatus, ProjectHistory } from "../../generated/connectors";
import type { Reply, Request } from "../../generated/owner";
import type { Status } from "../../generated/service";
import { plural, t } from "../../i18n";
import { Button, LinkButton, PrimaryButton } from "../../parts/button";
import { useOwner } from "../context";
import { ForEachApp } from "../for-each-app";
import { Empty } from "../notices";
import { HistoryImport } from "./history-import";

/** What Graft has recorded of the tasks' past, and the owner's say over it. */
export function TaskHistory() {
  return <ForEachApp has={(app) => app.has_history}>{(app, tabs) => <Recorded app={app} tabs={tabs} />}</ForEachApp>;
}

type Send = (request: Request) => Promise<Reply | undefined>;

function Recorded({ app, tabs }: { app: Status; tabs: ComponentChildren }) {
  const { act, team } = useOwner();
  const account = team?.member.accounts.find((own) => own.app === app.name);
  const mayChange = !team || app.own_history || account?.administrator;
  const format = useFormat();
  const [status, setStatus] = useState<HistoryStatus | undefined>(undefined);
  const [failed, setFailed] = useState(false);
  const send: Send = async (request) => {
    const reply = await act({ ...request, app: app.name });
    setFailed(!reply);
    if (reply) setStatus(reply.recorded);
    return reply;
  };
  const load = () => void send({ op: "history_status" });
  useEffect(load, []);
  // The second click of a double one would undo the first.
  const toggle = (event: MouseEvent) => event.detail < 2 && send({ op: "set_recording", on: !status?.recording });

  return (
    <section class="owner-page">
      <header class="owner-page-heading">
        <div>
          <h2>{t("Task history")}</h2>
          <p>{t("Graft records what changes in your tasks, when and by whom. It keeps no comment or description.")}</p>
        </div>
        {mayChange && status?.recording && <Button onClick={toggle}>{t("Turn recording off")}</Button>}
        {mayChange && status?.recording === false && (
          <PrimaryButton onClick={toggle}>{t("Turn recording on")}</PrimaryButton>
        )}
        {!status && failed && <Button onClick={load}>{t("Try again")}</Button>}
      </header>
      {tabs}
      {!status && !failed && <p role="status">{t("Loading…")}</p>}
      {status?.off_since && (
        <p class="graft-alert" data-tone="warning" role="status">
          {t("Recording has been off since {time}. What happens meanwhile will stay unknown.", {
            time: format.dateTime(status.off_since),
          })}
        </p>
      )}
      {status && <Projects status={status} />}
      {status && mayChange && app.imports && <HistoryImport app={app} onImported={load} />}
      {status && mayChange && <Forget status={status} send={send} />}
      {status && !mayChange && (
        <p class="graft-muted">
          {t("The team has one history. Only an administrator of {app} can import, forget or stop it.", {
            app: app.app,
          })}
        </p>
      )}
    </section>
  );
}

function Projects({ status }: { status: HistoryStatus }) {
  const format = useFormat();
  const { projects, hidden_projects } = status;
  const hidden = hidden_projects > 0 && (
    <p class="graft-muted">
      {plural(
        hidden_projects,
        "{n} more project has history that you can no longer read.",
        "{n} more projects have history that you can no longer read.",
      )}
    </p>
  );
  if (projects.length === 0) return <Empty title={t("Nothing is recorded yet")}>{hidden}</Empty>;
  const row = (project: ProjectHistory) => (
    <tr key={project.id}>
      <th scope="row">
        <bdi>{project.name}</bdi>
      </th>
      <td class="task-history-count">{format.number(project.events)}</td>
      <td>{project.oldest_event && format.date(project.oldest_event)}</td>
      <td>{project.recorded_since && format.date(project.recorded_since)}</td>
      <td>{project.last_read && format.dateTime(project.last_read)}</td>
    </tr>
  );
  return (
    <>
      <div class="task-history-projects">
        <table>
          <thead>
            <tr>
              <th scope="col">{t("Project")}</th>
              <th scope="col" class="task-history-count">
                {t("Events")}
              </th>
              <th scope="col">{t("Oldest event")}</th>
              <th scope="col">{t("Recorded since")}</th>
              <th scope="col">{t("Last read")}</th>
            </tr>
          </thead>
          <tbody>{projects.map(row)}</tbody>
        </table>
      </div>
      {hidden}
    </>
  );
}

type Step = { name: "choosing" | "asking" | "forgetting" } | { name: "forgotten"; events: number };

function Forget({ status, send }: { status: HistoryStatus; send: Send }) {
  const format = useFormat();
  const [step, setStep] = useState<Step>({ name: "choosing" });
  const [id, setId] = useState("");
  const [before, setBefore] = useState("");
  const locked = step.name === "asking" || step.name === "forgetting";
  const ask = (event: Event) => {
    event.preventDefault();
    setStep({ name: "asking" });
  };
  const forget = async (event: MouseEvent) => {
    if (event.detail > 1) return; // the second click of the one that asked
    setStep({ name: "forgetting" });
    const reply = await send({ op: "forget", id, before });
    setStep(reply ? { name: "forgotten", events: reply.forgotten ?? 0 } : { name: "choosing" });
  };
  const project = status.projects.find((candidate) => String(candidate.id) === id)?.name ?? (id && `#${id}`);
  return (
    <section class="task-history-forget">
      <div>
        <h3>{t("Forget history")}</h3>
        <p class="graft-muted">{t("This deletes only Graft's record of the past. Your tasks stay as they are.")}</p>
      </div>
      <form onSubmit={ask}>
        <label>
          {t("Project")}
          <select class="graft-input" value={id} disabled={locked} onChange={(e) => setId(e.currentTarget.value)}>
            <option value="">{t("All projects")}</option>
            {status.projects.map((choice) => (
              <option key={choice.id} value={String(choice.id)}>
                {choice.name}
              </option>
            ))}
            {id && !status.projects.some((choice) => String(choice.id) === id) && <option value={id}>{project}</option>}
          </select>
        </label>
        <label>
          {t("Only before (optional)")}
          <input
            class="graft-input"
            type="date"
            value={before}
            disabled={locked}
            onInput={(e) => setBefore(e.currentTarget.value)}
          />
        </label>
        <Button type="submit" disabled={locked}>
          {t("Forget…")}
        </Button>
      </form>
      {step.name === "asking" && (
        <div class="graft-alert feature-buttons" data-tone="danger" role="alert">
          {question(project, before && format.date(before))} {t("This cannot be undone.")}
          <Button onClick={forget}>{t("Forget")}</Button>
          <LinkButton onClick={() => setStep({ name: "choosing" })}>{t("Cancel")}</LinkButton>
        </div>
      )}
      <p role="status">
        {step.name === "forgetting" && t("Forgetting…")}
        {step.name === "forgotten" && plural(step.events, "{n} event is forgotten.", "{n} events are forgotten.")}
      </p>
    </section>
  );
}

function question(project: string, date: string): string {
  if (project && date) return t("Forget the history of {project} before {date}?", { project, date });
  if (project) return t("Forget all the history of {project}?", { project });
  return date ? t("Forget all history before {date}?", { date }) : t("Forget all history?");
}
