// Code generated from internal/store by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as view from "./view";

export type AgentKey = {
  id: string;
  name: string;
  created: string;
  used?: string;
};

export type Channel = {
  name: string;
  kind: string;
  target: string;
  settings: globalThis.Record<string, string>;
  features: Array<string>;
  waiting: number;
  sent?: string;
  failure?: SendFailure;
  retry?: string;
};

export type SendFailure = {
  sentence: blueprint.Message;
  detail?: string;
};

export type Feature = {
  feature_id: string;
  title: string;
  description?: string;
  app: string;
  revision: number;
  hidden?: boolean;
  archived?: boolean;
  updated: string;
  template?: string;
  group?: string;
  shared_by?: string;
  released?: number;
};

export type WatchID = {
  feature_id: string;
  watch: string;
};

export type QuietHours = {
  from: string;
  to: string;
};

export type Member = {
  key: string;
  user_id: number;
  login: string;
  name: string;
  administrator: boolean;
  suspended: boolean;
  joined: string;
  accounts: Array<MemberAccount>;
};

export type MemberAccount = {
  app: string;
  user_id: number;
  login: string;
  name: string;
  administrator: boolean;
  suspended: boolean;
};

export type NoticeKind = "row" | "more" | "digest" | "review" | "failure";

export type Notice = {
  id: number;
  kind: NoticeKind;
  at: string;
  due?: string;
  app: string;
  feature_id?: string;
  feature_title?: string;
  watch?: string;
  title: string;
  text: string;
  url?: string;
  page?: view.Page;
  review_id?: string;
  own_board?: boolean;
  used?: globalThis.Record<string, Array<number>>;
  seen: boolean;
  snoozed_until?: string;
};

export type Revision = {
  revision: number;
  title: string;
  note: string;
  saved: string;
  changes?: Array<string>;
  diff?: string;
  warnings?: Array<blueprint.Message>;
};
