// Code generated from internal/transport/bridge by renderer/pack. DO NOT EDIT.
import type * as owner from "./owner";
import type * as page from "./page";

export type Request = {
  version: number;
  profile: string;
  settings?: globalThis.Record<string, string>;
  token?: string;
  reader_token?: string;
  tokens?: globalThis.Record<string, string>;
  user?: string;
  tool?: ToolCall;
  app?: string;
  page?: unknown;
  owner?: owner.Request;
  chat?: unknown;
  check?: boolean;
  tick?: boolean;
  tab?: boolean;
  renderer?: boolean;
  board?: boolean;
  chat_document?: boolean;
};

export type ToolCall = {
  name: string;
  arguments?: unknown;
};

export type Reply = {
  version: number;
  error?: string;
  scope?: string;
  result?: unknown;
  page?: page.Reply;
  owner?: owner.Reply;
  renderer?: Renderer;
  chat?: page.Reply;
  tab?: string;
  board?: string;
  chat_document?: string;
};

export type Renderer = {
  origin: string;
  script: string;
};
