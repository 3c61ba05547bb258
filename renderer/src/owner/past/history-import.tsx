import "./history-import.css";

import { useState } from "preact/hooks";
import { useFormat } from "../../format";
import type { ImportCount, ImportOptions, ImportReport } from "../../generated/connectors";
import type { Status } from "../../generated/service";
import { say, t } from "../../i18n";
import { LinkButton, PrimaryButton } from "../../parts/button";
import { Refusal } from "../client";
import { useOwner } from "../context";

/** What owner.MaxUploadBytes holds in base64. */
const maxPackedBytes = 48 << 20;
const maxFileBytes = 2 ** 31;

/** A file that can be read in more than one way, with the option that settles it. */
interface Question {
  upload: string;
  reading: ImportOptions;
  option: string;
  text: string;
}

interface Outcome {
  busy?: boolean;
  report?: ImportReport;
  refusal?: string;
  question?: Question;
}

/** Brings in the past from a file that the app exports. */
export function HistoryImport({ app, onImported }: { app: Status; onImported(): void }) {
  const { client } = useOwner();
  const [{ busy, report, refusal, question }, setOutcome] = useState<Outcome>({});

  const send = async (upload: string, reading: ImportOptions) => {
    setOutcome({ busy: true });
    try {
      setOutcome({ report: (await client.call({ op: "import_history", app: app.name, upload, reading })).imported });
      onImported();
    } catch (error) {
      const option = error instanceof Refusal && error.reply.field;
      const text = (error as Error).message;
      setOutcome(option ? { question: { upload, reading, option, text } } : { refusal: text });
    }
  };
  const choose = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    setOutcome({ busy: true });
    await packed(file).then(
      (upload) => send(upload, {}),
      (error: Error) => setOutcome({ refusal: error.message }),
    );
  };

  return (
    <section class="history-import" aria-busy={busy}>
      <header>
        <div>
          <h3>{t("Bring in the past")}</h3>
          <p class="graft-muted">
            {t(
              "Choose the database from {app}'s settings page, or a project's export of task transitions. Graft takes only history, and keeps no copy of the file.",
              { app: app.app },
            )}
          </p>
        </div>
        <label class="graft-button feature-import" aria-disabled={busy}>
          {t("Import…")}
          <input
            type="file"
            disabled={busy}
            accept=".gz,.sqlite,.db,.csv,.tsv,.txt"
            onChange={(event) => choose(event.currentTarget)}
          />
        </label>
      </header>
      <div role="status">
        {busy && <p>{t("Importing… A large file can take a few minutes.")}</p>}
        {report && <Report report={report} />}
      </div>
      {refusal && (
        <p class="graft-alert" data-tone="danger" role="alert">
          {refusal}
        </p>
      )}
      {question && (
        <QuestionForm
          question={question}
          onAnswer={(answer) => send(question.upload, { ...question.reading, [question.option]: answer })}
          onCancel={() => setOutcome({})}
        />
      )}
    </section>
  );
}

function QuestionForm(props: { question: Question; onAnswer(answer: string): void; onCancel(): void }) {
  const { question, onAnswer, onCancel } = props;
  const own = useOwner().overview.connection.zone ?? "UTC";
  const orders = { dmy: t("Day, month, year"), mdy: t("Month, day, year"), ymd: t("Year, month, day") };
  const zones = [...new Set([own, "UTC", ...Intl.supportedValuesOf("timeZone")])];
  const choices = question.option === "zone" ? zones.map((zone) => [zone, zone]) : Object.entries(orders);
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    onAnswer(String(new FormData(event.currentTarget).get("answer")));
  };
  return (
    <form class="graft-alert" data-tone="warning" onSubmit={submit}>
      <p role="alert">{question.text}</p>
      <div class="feature-buttons">
        <select class="graft-input" name="answer" aria-label={question.text} required>
          <option value="">{t("Choose…")}</option>
          {choices.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <PrimaryButton type="submit">{t("Import")}</PrimaryButton>
        <LinkButton onClick={onCancel}>{t("Cancel")}</LinkButton>
      </div>
    </form>
  );
}

function Report({ report }: { report: ImportReport }) {
  const projects = report.projects.join(", ");
  return (
    <div class="history-import-report">
      <p class="graft-alert" data-tone={report.changed ? "success" : "info"}>
        {report.changed
          ? t("Imported the past of {projects}.", { projects })
          : t("The file has nothing new of {projects}.", { projects })}
      </p>
      <Counts title={t("Taken")} counts={report.taken} />
      <Counts title={t("Left out")} counts={report.left_out} />
      {report.notes.map((note) => (
        <p key={note.text} class="graft-muted">
          {say(note)}
        </p>
      ))}
    </div>
  );
}

function Counts({ title, counts }: { title: string; counts: ImportCount[] }) {
  const format = useFormat();
  if (counts.length === 0) return null;
  return (
    <table>
      <caption>{title}</caption>
      <tbody>
        {counts.map(({ what, count }) => (
          <tr key={what.text}>
            <td>{format.number(count)}</td>
            <td>{say(what)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A file as gzip in base64, so that an unpacked database fits in a request too. */
async function packed(file: File): Promise<string> {
  const tooLarge = new Error(
    t("This file is too large for the pane. Import it with the command graft history import."),
  );
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (file.size > maxFileBytes) throw tooLarge;
  const isPacked = first === 0x1f && second === 0x8b;
  const blob = isPacked ? file : await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  if (blob.size > maxPackedBytes) throw tooLarge;
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
