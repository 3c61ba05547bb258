import type { FunctionComponent } from "preact";
import { Channels } from "./channels/channels";
import { DoneColumns } from "./done/done-columns";
import { Features } from "./features/features";
import { Templates } from "./features/templates";
import { Inbox } from "./inbox/inbox";
import { TaskHistory } from "./past/task-history";
import { History } from "./reviews/history";
import { OpenReviews } from "./reviews/open-reviews";
import type { ScreenProps, Section } from "./route";
import { Sources } from "./sources/sources";

/** What both panes show. Hermes' pane runs these on React (see desktop/react.ts), so they use only what both have. */
export const screens: Record<Exclude<Section, "board" | "account">, FunctionComponent<ScreenProps>> = {
  inbox: Inbox,
  reviews: OpenReviews,
  history: History,
  features: Features,
  templates: Templates,
  done: DoneColumns,
  past: TaskHistory,
  channels: Channels,
  sources: Sources,
};
