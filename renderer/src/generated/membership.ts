// Code generated from internal/api/membership by renderer/pack. DO NOT EDIT.
import type * as blueprint from "./blueprint";
import type * as store from "./store";

export type Op = "welcome" | "sign_in" | "sign_out" | "sign_out_everywhere" | "keys" | "add_key" | "revoke_key" | "leave";

export type Request = {
  op: Op;
  language?: string;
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
  app: string;
  token_page: string;
  suspended?: boolean;
  messages?: globalThis.Record<string, unknown>;
};
