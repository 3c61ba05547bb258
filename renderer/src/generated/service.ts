// Code generated from internal/service by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as channel from "./channel";
import type * as review from "./review";
import type * as store from "./store";
import type * as view from "./view";

export type NewChannel = {
  name?: string;
  kind: string;
  settings: channel.Settings;
  features?: Array<string>;
  replace?: boolean;
};

export type UnboundRef = {
  name: string;
  sentence: blueprint.Message;
  choices: Array<blueprint.Choice>;
};

export type Template = {
  name: string;
  title: string;
  description: string;
  app: string;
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

export type Status = {
  app: string;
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
};

export type WatchSummary = store.WatchID & {
  title: string;
  kind: string;
  schedule?: string;
  next?: Array<string>;
  muted?: boolean;
  failing_since?: string;
};

export type Draft = {
  revision: number;
  intents?: Array<view.Intent>;
  reviews?: Array<string>;
};
