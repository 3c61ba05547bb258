// Code generated from connectors/declared by renderer/pack. DO NOT EDIT.

export type Reading = {
  decimal?: string;
  dates?: string;
  encoding?: string;
};

export type Tool = {
  name: string;
  description: string;
  schema: string;
  read_only: boolean;
  digest: string;
};

export type Summary = {
  kind: string;
  target: string;
  requests: Array<string>;
  settings: Array<string>;
  secrets: Array<WantedSecret>;
};

export type WantedSecret = {
  name: string;
  label: string;
  place: string;
};
