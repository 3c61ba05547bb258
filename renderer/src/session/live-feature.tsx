import "./session.css";

import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { cardParts } from "../answer/card-parts";
import { EditingProvider } from "../editing";
import { messageOf } from "../errors";
import { Feature, Themed } from "../feature";
import { useOutage } from "../feature/notices";
import { ChangeThis } from "../finding/change-this";
import type { View } from "../generated/view";
import { t } from "../i18n";
import { Button } from "../parts/button";
import { ArchiveContext } from "../widgets/archive";
import { EnterContext } from "../widgets/input/entering";
import { downloadArchive } from "./archive";
import { RefusedEntries } from "./refused-entries";
import { ReportTools } from "./report-tools";
import { type Live, type Subject, useLive } from "./use-live";

interface Props extends Subject {
  /** Names the feature until its view arrives. */
  title?: string;
  heading?: boolean;
  /** Nothing can be entered. */
  readOnly?: boolean;
  /** Draws the view in another way than as a panel. */
  children?: (live: Live & { view: View }) => ComponentChildren;
}

/** A saved feature that keeps itself current, remembers the viewer's choices and lets them propose changes. */
export function LiveFeature(props: Props) {
  const identity = [props.account, props.feature, props.place, JSON.stringify(props.page ?? {})].join(":");
  return <Following key={identity} {...props} identity={identity} />;
}

function Following({ title, heading, readOnly, children, identity, ...subject }: Props & { identity: string }) {
  const live = useLive(subject);
  const { view, error, viewer, entries, outbox } = live;
  const [fault, retry] = useErrorBoundary((fault) => console.error("Graft cannot draw a feature:", fault));
  useEffect(() => {
    if (fault) retry();
  }, [view?.widgets]);

  if (fault) return <Refusal title={title} reason={messageOf(fault)} live={live} />;
  if (!view) return error ? <Refusal title={title} reason={error} live={live} /> : <Waiting title={title} />;
  return (
    <EditingProvider
      backend={live.backend}
      storageKey={`graft:draft:${identity}`}
      viewer={viewer}
      widgets={view.widgets}
      channel={live.drafts}
    >
      {error && <Refusal reason={error} />}
      <ArchiveContext.Provider value={(widget) => downloadArchive(subject.client, live.request(), widget)}>
        {outbox && <RefusedEntries outbox={outbox} feature={subject.feature} frame={Notice} />}
        <EnterContext.Provider value={readOnly || view.card?.receipt ? undefined : entries}>
          <cardParts.Provider live={live}>
            {children?.({ ...live, view }) ?? (
              <Feature
                view={view}
                viewer={viewer}
                onViewer={live.setViewer}
                onDownload={live.download}
                allRows={live.allRows}
                heading={heading}
                headerExtras={
                  <>
                    <ChangeThis feature={subject.feature} />
                    <ReportTools client={subject.client} request={live.request} />
                  </>
                }
              />
            )}
          </cardParts.Provider>
        </EnterContext.Provider>
      </ArchiveContext.Provider>
    </EditingProvider>
  );
}

function Waiting({ title }: { title?: string }) {
  return (
    <Notice>
      <p class="graft-waiting" role="status">
        {title ? t("Opening {title}…", { title }) : t("Loading…")}
      </p>
    </Notice>
  );
}

/** Remembered choices may be the cause, so it offers to forget them. */
function Refusal({ title, reason, live }: { title?: string; reason: string; live?: Live }) {
  // Features that are stopped for one reason, such as an outage, are each named, and the first gives it.
  const { isFirst } = useOutage(title && reason);
  return (
    <Notice>
      <p class="graft-alert graft-aside" data-tone="danger" role="alert">
        {title && <strong>{t("{title} cannot be shown.", { title })} </strong>}
        <span class="graft-sentence" dir="auto">
          {(isFirst || !title) && reason}
        </span>{" "}
        {live && Object.keys(live.viewer).length > 0 && (
          <Button onClick={() => live.setViewer({})}>{t("Reset my choices")}</Button>
        )}
      </p>
    </Notice>
  );
}

/** Gives Graft's theme to words that belong to no view. */
export function Notice({ children }: { children: ComponentChildren }) {
  return <Themed locale={document.documentElement.lang}>{children}</Themed>;
}
