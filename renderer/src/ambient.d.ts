/** Every stylesheet that the entry imports, supplied by renderer/pack. */
declare const GRAFT_STYLES: string;

declare module "*.css";
