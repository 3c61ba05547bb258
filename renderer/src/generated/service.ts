// Code generated from internal/service by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as channel from "./channel";
import type * as declared from "./declared";
import type * as review from "./review";
import type * as store from "./store";
import type * as view from "./view";

export type AlterForm = {
  asks: Array<view.Ask>;
  values: globalThis.Record<string, unknown>;
};

export type NewChannel = {
  name?: string;
  kind: string;
  settings: channel.Settings;
  features?: Array<string>;
  replace?: boolean;
};

export type Consent = {
  feature_id: string;
  title: string;
  app: string;
  tables: Array<ConsentTable>;
  given: boolean;
  digest: string;
};

export type ConsentTable = {
  from: string;
  name: string;
  fields: Array<string>;
  added?: Array<string>;
};

export type Destination = {
  feature: string;
  title: string;
  description?: string;
  heading?: string;
  place: string;
  address: string;
};

export type UnboundRef = {
  name: string;
  sentence: blueprint.Message;
  choices: Array<blueprint.Choice>;
};

export type ImportMatch = {
  feature_id: string;
  title: string;
  same?: number;
  revision: number;
  changes: Array<string>;
  revised_here?: boolean;
};

export type Template = {
  name: string;
  title: string;
  description: string;
  app: string;
  app_title: string;
};

export type Pending = {
  id: string;
  proposer: review.Proposer;
  changes: Array<PendingChange>;
};

export type PendingChange = {
  label: string;
  page?: view.Page;
};

export type Sharing = {
  people: Array<string>;
  projects: Array<number>;
  everyone?: boolean;
  editable?: boolean;
};

export type SharePreview = {
  sharing: Sharing;
  people: Array<blueprint.Choice>;
  projects: Array<blueprint.Choice>;
  administrator?: boolean;
  has_tables?: boolean;
  revision: number;
  reveals: Reveals;
  blueprint: string;
  unreleased?: Release;
};

export type Release = {
  revision: number;
  changes: Array<string>;
  diff: string;
  reveals: Reveals;
};

export type Reveals = {
  names: Array<string>;
  texts: Array<string>;
  values: Array<string>;
  rows: Array<string>;
};

export type SourceDraft = {
  name: string;
  digest: string;
  replaces: boolean;
  keeps_secrets: boolean;
  summary: declared.Summary;
  manifest: string;
};

export type SourceReaders = {
  everyone: boolean;
  logins: Array<string>;
};

export type SourceConsent = {
  secrets?: globalThis.Record<string, string>;
  tools?: globalThis.Record<string, string>;
  reading?: declared.Reading;
  readers?: SourceReaders;
};

export type AddedSource = {
  tools?: Array<declared.Tool>;
  source?: SourceStatus;
  notes?: Array<blueprint.Message>;
};

export type SourceList = {
  sources: Array<SourceStatus>;
  drafts: Array<SourceDraft>;
  may_add: boolean;
  members?: Array<SourceReader>;
};

export type SourceReader = {
  login: string;
  name: string;
  is_me: boolean;
};

export type SourceStatus = {
  name: string;
  title: string;
  kind: string;
  target?: string;
  tables: Array<SourceTable>;
  readers?: SourceReaders;
  as_of?: string;
  troubles?: Array<string>;
};

export type SourceTable = {
  name: string;
  rows: number;
  fields: Array<SourceField>;
};

export type SourceField = {
  name: string;
  label: string;
  type: string;
};

export type Status = {
  app: string;
  name: string;
  connected: boolean;
  account?: string;
  sample?: boolean;
  address?: string;
  link?: string;
  zone?: string;
  locale?: string;
  as_of?: string;
  trouble?: string;
  warning?: blueprint.Message;
  has_columns?: boolean;
  has_history?: boolean;
  own_history?: boolean;
  imports?: boolean;
};

export type WatchSummary = store.WatchID & {
  title: string;
  kind: string;
  schedule?: string;
  next?: Array<string>;
  muted?: boolean;
  shared_by?: string;
  unsubscribed?: boolean;
  failing_since?: string;
};

export type Draft = {
  revision: number;
  intents?: Array<view.Intent>;
  reviews?: Array<string>;
};
