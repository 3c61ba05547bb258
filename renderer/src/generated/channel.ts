// Code generated from internal/channel by renderer/pack. DO NOT EDIT.

export type Kind = {
  name: string;
  label: string;
  fields: Array<Field>;
};

export type Field = {
  name: string;
  label: string;
  example?: string;
  secret?: boolean;
  optional?: boolean;
};

export type Settings = globalThis.Record<string, string>;
