// Code generated from internal/store by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";

export type Channel = {
  name: string;
  kind: string;
  target: string;
  settings: Record<string, string>;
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
