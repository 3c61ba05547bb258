// Code generated from blueprint by renderer/pack. DO NOT EDIT.

export type Change = {
  action: string;
  record: number | string;
  values?: globalThis.Record<string, unknown>;
  follows?: boolean;
  undoing?: boolean;
  file?: File;
};

export type File = {
  name: string;
  text?: string;
  caveats?: Array<Message>;
};

export type Choice = {
  value: unknown;
  label: string;
  word?: boolean;
};

export type Message = {
  text: string;
  template: string;
  args?: globalThis.Record<string, string>;
};

export type Problem = {
  path: string;
  message: string;
  hint?: string;
  sentence?: Message;
};
