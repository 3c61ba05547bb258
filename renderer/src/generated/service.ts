// Code generated from internal/service by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as channel from "./channel";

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
