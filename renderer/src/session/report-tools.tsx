import "./report-tools.css";

import { useEffect, useRef, useState } from "preact/hooks";
import { Popup } from "../editing/popup";
import { messageOf } from "../errors";
import type { File, ViewRequest } from "../generated/page";
import { currentLanguage, t } from "../i18n";
import { Button, IconButton } from "../parts/button";
import type { Client } from "./client";
import { copied } from "./clipboard";
import { saveFile } from "./download";

/** How long a tool says that it is done, and takes no second click. */
const DONE_MS = 1_500;

interface Props {
  client: Client;
  /** The feature as the viewer sees it now. */
  request(): ViewRequest;
  /** Names the feature, where the tools do not stand under its title. */
  title?: string;
}

/** Why there is no report, or the text that the browser would not let Graft copy. */
type Remark = { anchor: HTMLElement; failure?: string; text?: string };

/** Download report and Copy as Markdown. Hermes' pane runs this on React too. */
export function ReportTools({ client, request, title }: Props) {
  const [state, setState] = useState<"idle" | "busy" | "saved" | "copied">("idle");
  const [remark, setRemark] = useState<Remark | undefined>(undefined);
  useEffect(() => {
    if (state !== "saved" && state !== "copied") return;
    const timer = setTimeout(() => setState("idle"), DONE_MS);
    return () => clearTimeout(timer);
  }, [state]);

  const report = async (format: string): Promise<File> => {
    const { file } = await client.call({ report: { look: request(), format, language: currentLanguage() } });
    client.follower.pollNow(); // the report has read the app, so the view can be as fresh
    return file as File;
  };
  const download = async () => {
    saveFile(await report("html"), "text/html");
    return "saved" as const;
  };
  const copy = async (anchor: HTMLElement) => {
    const text = report("markdown").then((file) => file.text);
    if (await copied(text)) return "copied" as const;
    setRemark({ anchor, text: await text });
    return "idle" as const;
  };
  const tool = (icon: "download" | "copy", label: string, done: typeof state, run: typeof copy | typeof download) => {
    const start = async (anchor: HTMLElement) => {
      if (state === "busy" || state === done) return;
      setState("busy");
      try {
        setState(await run(anchor));
      } catch (failure) {
        setState("idle");
        setRemark({ anchor, failure: messageOf(failure) });
      }
    };
    return (
      <IconButton
        icon={state === done ? "done" : icon}
        label={title ? `${label}: ${title}` : label}
        aria-disabled={state === "busy"}
        onClick={(event) => start(event.currentTarget)}
      />
    );
  };
  return (
    <div class="graft-report-tools">
      <span role="status">{state === "copied" && <span>{t("Copied")}</span>}</span>
      {tool("download", t("Download report"), "saved", download)}
      {tool("copy", t("Copy as Markdown"), "copied", copy)}
      {remark && <RemarkPopup {...remark} onClose={() => setRemark(undefined)} />}
    </div>
  );
}

function RemarkPopup({ anchor, failure, text, onClose }: Remark & { onClose(): void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.select(), []);
  return (
    <Popup anchor={anchor} label={t("Report")} onClose={onClose}>
      <div class="graft-form">
        <p role="alert">
          {failure ?? t("The browser did not let Graft copy this. It is selected, so copy it yourself.")}
        </p>
        {text && <textarea ref={box} class="graft-input" rows={8} readOnly aria-label={t("Report")} value={text} />}
        <div class="graft-form-buttons">
          <Button onClick={onClose}>{t("Close")}</Button>
        </div>
      </div>
    </Popup>
  );
}
