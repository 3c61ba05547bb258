// Code generated from internal/api/membership by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as store from "./store";

export type Op = "welcome" | "sign_in" | "sign_out" | "sign_out_everywhere" | "keys" | "add_key" | "revoke_key" | "add_account" | "remove_account" | "leave";

export type Request = {
  op: Op;
  language?: string;
  app?: string;
  zone?: string;
  login?: string;
  token?: string;
  name?: string;
  id?: string;
};

export type Reply = {
  error?: blueprint.Message;
  welcome?: Welcome;
  member?: store.Member;
  keys?: Array<store.AgentKey>;
  new_key?: string;
};

export type Welcome = {
  apps: Array<App>;
  suspended?: boolean;
  messages?: globalThis.Record<string, unknown>;
};

export type App = {
  name: string;
  title: string;
  token_page: string;
  takes_login?: boolean;
};
