// Code generated from internal/api/page by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as connectors from "./connectors";
import type * as review from "./review";
import type * as service from "./service";
import type * as view from "./view";

export type AnswerStep = "submit" | "cancel" | "propose" | "claim" | "claim_again" | "taken" | "refused";

export type AnswerRequest = {
  step: AnswerStep;
  look: ViewRequest;
  id?: string;
  button?: string;
  fingerprint?: string;
  language?: string;
};

export type AnswerReply = {
  receipt?: view.Receipt;
  message?: string;
};

export type Archive = {
  name: string;
  data: string;
};

export type Boot = {
  app: string;
  address: string;
  user: number;
  account: string;
  slots: connectors.Slots;
  pane?: string;
  endpoint?: string;
  credential?: string;
  team?: boolean;
};

export type ReviewCard = review.Summary & {
  items: Array<review.Item>;
  awaits?: string;
};

export type Notice = {
  id: number;
  at: string;
  title: string;
  text: string;
  url?: string;
};

export type Request = {
  language?: string;
  reader?: string;
  handles?: globalThis.Record<string, string>;
  spots?: Array<Location>;
  destinations?: view.Page;
  looks?: Array<ViewRequest>;
  watch?: boolean;
  choices?: ChoicesRequest;
  csv?: CSVRequest;
  report?: ReportRequest;
  propose?: ProposeRequest;
  archive?: CSVRequest;
  select?: SelectRequest;
  renew?: string;
  seen?: Array<number>;
  enter?: EnterRequest;
  answer?: AnswerRequest;
  follow?: Array<string>;
  review?: string;
};

export type Reply = {
  error?: string;
  sentence?: blueprint.Message;
  faults?: Array<view.CellFault>;
  messages?: globalThis.Record<string, unknown>;
  identified?: view.Page;
  placed?: Array<Array<Entry>>;
  unused?: boolean;
  pending?: Array<service.Pending>;
  destinations?: Array<service.Destination>;
  sights?: Array<ViewResult>;
  choices?: Array<blueprint.Choice>;
  file?: File;
  archive?: Archive;
  marks?: Array<view.Mark>;
  answer?: AnswerReply;
  entered?: unknown;
  proposal?: Proposal;
  proposals?: Array<Proposal>;
  review?: ReviewCard;
  pane?: string;
};

export type Location = {
  app: string;
  place: string;
  page?: view.Page;
};

export type Entry = {
  feature: string;
  title: string;
  names?: Array<string>;
  heading?: string;
  unseen?: number;
  news?: Array<Notice>;
};

export type ViewRequest = {
  feature: string;
  place?: string;
  page?: view.Page;
  viewer?: view.Viewer;
  cards?: Array<number>;
  hidden?: Array<number>;
  revision?: number;
  unsaved?: view.Entries;
  all_rows?: boolean;
  draft?: service.Draft;
  version?: string;
};

export type ViewResult = {
  error?: string;
  revision?: number;
  version?: string;
  view?: view.View;
  as_of?: string;
};

export type ChoicesRequest = {
  look: ViewRequest;
  intent: view.Intent;
  param: string;
};

export type CSVRequest = {
  look: ViewRequest;
  widget: string;
};

export type ReportRequest = {
  look: ViewRequest;
  format: string;
  language?: string;
};

export type EnterRequest = {
  revision?: number;
  feature: string;
  entry: view.Entry;
};

export type SelectRequest = {
  look: ViewRequest;
  widget: string;
};

export type File = {
  name: string;
  text: string;
};

export type ProposeRequest = {
  look: ViewRequest;
  revision: number;
  intents: Array<view.Intent>;
};

export type Proposal = {
  id: string;
  state: string;
  items: Array<ProposalItem>;
  awaits?: string;
  can_renew?: boolean;
  dropped?: number;
  omitted?: Array<review.Omission>;
};

export type ProposalItem = {
  action: string;
  record: number | string;
  state: string;
  outcome?: review.Message;
  changed?: Array<string>;
};

export type Welcome = {
  boot?: Boot;
  script?: string;
  invitation?: Invitation;
};

export type Invitation = {
  user: number;
  pane: string;
  text: string;
  link_text: string;
  join: string;
  dismiss: string;
};
