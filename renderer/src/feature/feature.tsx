import "../theme";
import "./feature.css";

import type { ComponentChildren } from "preact";
import { DraftBar } from "../editing";
import type { View, Viewer } from "../generated/view";
import { Under } from "../parts";
import { Themed } from "../theme";
import { Controls } from "./controls";
import { Grid, isDrawn } from "./grid";
import { Header } from "./header";
import { Notices } from "./notices";
import { type AllRows, Printout } from "./printout";
import { Tabs } from "./tabs";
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
  const choices = useChoices(viewer, onViewer, onDownload);
  const widgets = view.widgets.filter(isDrawn);
  return (
    <Themed locale={view.locale} zone={view.zone} today={view.today} class="graft-feature">
      <Header view={view} heading={heading} readOnly={choices.readOnly}>
        {headerExtras}
      </Header>
      <Notices view={view} standalone={choices.readOnly} />
      <Controls controls={view.controls} choices={choices} />
      <Under heading={heading}>
        <div class="graft-content" data-stale={view.stale || undefined}>
          <Grid widgets={widgets.filter(({ tab }) => !tab)} choices={choices} />
          <Tabs widgets={widgets.filter(({ tab }) => tab)} choices={choices} />
        </div>
      </Under>
      <DraftBar />
      {children}
    </Themed>
  );
}
