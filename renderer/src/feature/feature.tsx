import "../theme";
import "./feature.css";

import type { ComponentChildren } from "preact";
import { cardParts } from "../answer/card-parts";
import { DraftBar } from "../editing";
import { useFormat } from "../format";
import type { View, Viewer, Widget } from "../generated/view";
import { say, t } from "../i18n";
import { Heading, IconButton, Under } from "../parts";
import { Themed } from "../theme";
import { Controls } from "./controls";
import { Grid, isDrawn, Tabs } from "./layout";
import { Notices } from "./notices";
import { type AllRows, Printout, printAllRows } from "./printout";
import { Steps, usePlace, useTurnToProblem } from "./steps";
import { useChoices } from "./use-choices";

export interface FeatureProps {
  view: View;
  viewer?: Viewer;
  /** Takes the viewer's new choices. Without it the feature is a report: read-only, with every tab shown. */
  onViewer?: (viewer: Viewer) => void;
  /** Saves a widget's rows as CSV. */
  onDownload?: (widgetId: string) => void;
  /** Gives a printout the rows that are not on the screen. */
  allRows?: AllRows;
  /** False leaves out the title, where the host shows it already. */
  heading?: boolean;
  headerExtras?: ComponentChildren;
}

export function Feature({ allRows, ...props }: FeatureProps) {
  const onPaper = (view: View) => <Panel view={view} viewer={props.viewer} />;
  return (
    <Panel {...props}>
      <Printout view={props.view} allRows={allRows} draw={onPaper} />
    </Panel>
  );
}

function Panel(props: FeatureProps & { children?: ComponentChildren }) {
  const { view, viewer = {}, onViewer, onDownload, heading = true, headerExtras, children } = props;
  const choices = useChoices(viewer, onViewer, view.card ? undefined : onDownload);
  // A card is a question and not a report, so it has no tools, and says once what was supplied.
  const drawn = view.widgets.filter(isDrawn).map((one) => (view.card ? { ...one, supplied: undefined } : one));
  const { shared, widgets } = shareUnknown(drawn);
  const place = usePlace(view, choices);
  const inSteps = !!view.steps && !choices.readOnly && place.titles.length > 0;
  useTurnToProblem(choices);
  return (
    <Themed
      locale={view.locale}
      zone={view.zone}
      today={view.today}
      class={view.card ? "graft-feature graft-answerable" : "graft-feature"}
    >
      <Header view={view} heading={heading} readOnly={choices.readOnly}>
        {headerExtras}
      </Header>
      <Notices view={view} standalone={choices.readOnly} />
      <Controls controls={view.controls} choices={{ ...choices, readOnly: choices.readOnly || !!view.card?.receipt }} />
      <Under heading={heading}>
        <div class="graft-content" data-stale={view.stale || undefined} data-what-if={isWhatIf(view) || undefined}>
          {shared.length > 0 && <p class="graft-unknown">{shared.map(say).join(" ")}</p>}
          <Grid widgets={widgets.filter(({ tab }) => !tab)} choices={choices} />
          {inSteps ? (
            <Steps view={view} widgets={widgets} place={place} choices={choices} />
          ) : (
            <Tabs widgets={widgets.filter(({ tab }) => tab)} choices={choices} />
          )}
        </div>
        {view.card && !inSteps && <cardParts.Foot view={view} card={view.card} isLast />}
      </Under>
      <DraftBar />
      {children}
    </Themed>
  );
}

/** What history does not know of several widgets is said once, above them all. */
function shareUnknown(all: Widget[]) {
  const said = all.flatMap(({ unknown }) => unknown ?? []);
  const alike = (text: string) => said.filter((other) => other.text === text);
  const isOwn = ({ text }: { text: string }) => alike(text).length < 2;
  return {
    shared: said.filter((sentence) => sentence === alike(sentence.text)[1]),
    widgets: all.map((one) => (one.unknown ? { ...one, unknown: one.unknown.filter(isOwn) } : one)),
  };
}

interface Props {
  view: View;
  heading: boolean;
  readOnly: boolean;
  children: ComponentChildren;
}

function Header({ view, heading, readOnly, children }: Props) {
  const description = view.description && (
    <p class="graft-description" dir="auto">
      {view.description}
    </p>
  );
  return (
    <div class="graft-header">
      <div class={heading ? "graft-title-line graft-ruled" : "graft-title-line"}>
        {heading ? <Heading class="graft-title">{view.title}</Heading> : description}
        <div class="graft-header-tools">
          <WhatIfChip view={view} />
          {view.shared_by && (
            <span class="graft-badge graft-muted">{t("Shared by {name}", { name: view.shared_by })}</span>
          )}
          <Age view={view} exact={readOnly} />
          {view.card ? (
            <Supplied view={view} />
          ) : (
            <>
              {children}
              <IconButton icon="print" label={t("Print")} onClick={printAllRows} />
            </>
          )}
        </div>
      </div>
      {heading && description}
    </div>
  );
}

function Supplied({ view }: { view: View }) {
  const format = useFormat();
  const [oldest] = view.widgets.flatMap(({ supplied }) => supplied ?? []).sort();
  if (!oldest) return null;
  return <span class="graft-age">{t("Supplied by the agent, as of {date}", { date: format.date(oldest) })}</span>;
}

const isWhatIf = ({ draft }: View) => !!draft && !draft.loading && draft.changes > 0;

/** Says that a view is not of the present. */
export function WhatIfChip({ view }: { view: View }) {
  return isWhatIf(view) ? (
    <span class="graft-state graft-what-if-chip" data-tone="warning">
      {t("What if: not saved yet")}
    </span>
  ) : null;
}

/** How old the oldest part of the data is. On paper and in a report, "two minutes ago" would soon be untrue. */
function Age({ view: { as_of, stale }, exact }: { view: View; exact: boolean }) {
  const format = useFormat();
  if (!as_of) return null;
  const dated = t("Data as of {time}", { time: format.dateTime(as_of) });
  return (
    <time class="graft-age" data-tone={stale ? "warning" : undefined} dateTime={as_of} title={dated}>
      <span class="graft-on-screen">{exact ? dated : t("Updated {age}", { age: format.age(as_of) })}</span>
      <span class="graft-on-paper">{dated}</span>
    </time>
  );
}
