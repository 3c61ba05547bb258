import "./archive.css";

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { messageOf } from "../errors";
import { useFormat } from "../format";
import type { ArchiveBody } from "../generated/widget";
import { plural, say, t } from "../i18n";
import { Button, Icon } from "../parts";
import type { WidgetProps } from "./props";

/** Saves the files of one of the feature's archive widgets. It is absent where nothing can be downloaded. */
export const ArchiveContext = createContext<((widget: string) => Promise<void>) | undefined>(undefined);

export function Archive({ widget, readOnly }: WidgetProps<ArchiveBody>) {
  const { files, bytes, refusal } = widget.body;
  const download = useContext(ArchiveContext);
  const format = useFormat();
  const [state, setState] = useState<{ busy?: boolean; failure?: string }>({});
  const start = () => {
    if (state.busy) return;
    setState({ busy: true });
    download?.(widget.id).then(
      () => setState({}),
      (error) => setState({ failure: messageOf(error) }),
    );
  };
  const problem = refusal ? say(refusal) : state.failure;
  return (
    <div class="graft-archive">
      {download && !readOnly && (
        // The second click of a double click may come after a small archive is done.
        <Button disabled={Boolean(refusal)} aria-busy={state.busy} onClick={({ detail }) => detail < 2 && start()}>
          <Icon name="download" /> {t("Download all as ZIP")}
        </Button>
      )}
      <span class="graft-muted" role="status">
        {state.busy
          ? t("Fetching the files…")
          : `${plural(files, "{n} file", "{n} files")} · ${format.number(bytes, "bytes")}`}
      </span>
      {problem && (
        <p class="graft-alert" data-tone={refusal ? "warning" : "danger"} role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}
