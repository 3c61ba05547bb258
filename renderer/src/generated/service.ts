// Code generated from internal/service by renderer/pack. DO NOT EDIT.

export type Status = {
  app: string;
  connected: boolean;
  account?: string;
  link?: string;
  sample?: boolean;
  zone?: string;
  locale?: string;
  as_of?: string;
  trouble?: string;
};

export type Template = {
  name: string;
  title: string;
  description: string;
  app: string;
};
