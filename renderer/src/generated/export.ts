// Code generated from internal/export by renderer/pack. DO NOT EDIT.

export type Effect = {
  feature: string;
  title: string;
  parts: Array<EffectPart>;
  notes: Array<string>;
};

export type EffectPart = {
  title: string;
  lines: Array<EffectLine>;
  more?: number;
};

export type EffectLine = {
  what: string;
  before?: string;
  after: string;
};
