// Code generated from internal/api/owner by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as channel from "./channel";
import type * as connectors from "./connectors";
import type * as page from "./page";
import type * as review from "./review";
import type * as service from "./service";
import type * as store from "./store";
import type * as view from "./view";

export type ConnectRequest = {
  language?: string;
  app?: string;
  values?: globalThis.Record<string, string>;
  try?: boolean;
};

export type ConnectReply = {
  apps?: Array<ConnectableApp>;
  empty?: boolean;
  token_page?: string;
  served?: Array<ServedApp>;
  saved?: boolean;
  warnings?: Array<string>;
  error?: string;
  advice?: string;
  messages?: globalThis.Record<string, unknown>;
};

export type ConnectableApp = {
  name: string;
  title: string;
  fields: Array<ConnectField>;
};

export type ConnectField = {
  name: string;
  label: blueprint.Message;
  secret?: boolean;
  value?: string;
};

export type ServedApp = {
  name: string;
  title: string;
  address: string;
};

export type Outside = {
  from: string;
  app: string;
  allowed: boolean;
};

export type InboxRequest = {
  show?: string;
  limit?: number;
  notices?: Array<number>;
  up_to?: number;
  until?: string;
  watch?: string;
  quiet?: store.QuietHours;
};

export type Inbox = {
  notices: Array<Notice>;
  more?: boolean;
  unseen: number;
  quiet_until?: string;
};

export type Notice = store.Notice & {
  feature_link?: string;
};

export type Watches = {
  all: Array<service.WatchSummary>;
  quiet: store.QuietHours;
};

export type Op = "alter_form" | "alter_choices" | "alter" | "review_file" | "consent" | "give_consent" | "withdraw_consent" | "inbox" | "seen" | "snooze" | "digest" | "watches" | "mute" | "quiet" | "reviews" | "review" | "confirm" | "tick" | "apply" | "stop" | "reject" | "check" | "dismiss" | "undo" | "renew" | "history" | "restore" | "rename" | "reorder" | "group" | "hide" | "archive" | "export" | "copy" | "match_import" | "move_to_pages" | "import" | "templates" | "add_template" | "channel_kinds" | "add_channel" | "test_channel" | "remove_channel" | "overview" | "effect" | "set_wait" | "page" | "enter" | "history_status" | "set_recording" | "forget" | "import_history" | "done_columns" | "choose_done" | "preview_share" | "share" | "release" | "subscribe" | "sources" | "draft_source" | "grant_source" | "discard_source" | "source_readers" | "remove_source";

export type Request = {
  op: Op;
  reader?: string;
  app?: string;
  id?: string;
  digest?: string;
  feature?: string;
  items?: Array<number>;
  search?: string;
  offset?: number;
  seconds?: number;
  note?: string;
  item?: number;
  param?: string;
  values?: globalThis.Record<string, unknown>;
  revision?: number;
  title?: string;
  group?: string;
  order?: Array<string>;
  on?: boolean;
  document?: string;
  language?: string;
  bind?: globalThis.Record<string, unknown>;
  before?: string;
  project?: number;
  columns?: Array<string>;
  channel?: service.NewChannel;
  source?: service.SourceConsent;
  upload?: string;
  reading?: connectors.ImportOptions;
  sharing?: service.Sharing;
  inbox?: InboxRequest;
  page?: unknown;
  entry?: view.Entry;
};

export type Reply = {
  error?: string;
  problems?: Array<blueprint.Problem>;
  sentence?: blueprint.Message;
  unbound?: Array<service.UnboundRef>;
  faults?: Array<view.CellFault>;
  field?: string;
  now?: string;
  overview?: Overview;
  review?: review.Review;
  form?: service.AlterForm;
  choices?: Array<blueprint.Choice>;
  effect?: view.Effect;
  reviews?: review.Listing;
  feature?: store.Feature;
  history?: Array<store.Revision>;
  templates?: Array<service.Template>;
  match?: service.ImportMatch;
  warnings?: Array<blueprint.Message>;
  share?: service.SharePreview;
  consent?: service.Consent;
  boards?: Array<connectors.ProjectBoard>;
  kinds?: Array<channel.Kind>;
  sources?: service.SourceList;
  added?: service.AddedSource;
  imported?: connectors.ImportReport;
  inbox?: Inbox;
  watches?: Watches;
  file?: page.File;
  page?: page.Reply;
  recorded?: connectors.HistoryStatus;
  forgotten?: number;
  entered?: unknown;
};

export type Overview = {
  connection: service.Status;
  connections: Array<service.Status>;
  open: Array<review.Listed>;
  stamp: string;
  inbox: Inbox;
  inbox_stamp: string;
  features: Array<Feature>;
  channels: Array<store.Channel>;
  source_drafts?: Array<string>;
  sharing?: boolean;
  guest?: string;
  wait: number;
};

export type Feature = store.Feature & {
  places: Array<string>;
  board?: string;
  heading?: string;
  watched?: boolean;
  tables?: boolean;
  kept_on_board?: boolean;
  outside?: Outside;
  trouble?: string;
};
