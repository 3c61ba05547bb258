// Code generated from blueprint by renderer/pack. DO NOT EDIT.

export type Choice = {
  value: unknown;
  label: string;
};
