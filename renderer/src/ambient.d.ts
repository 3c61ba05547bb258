/** Every stylesheet that the entry imports, supplied by renderer/pack. */
declare const GRAFT_STYLES: string;

/** cards/perch.css with all that it imports. */
declare const GRAFT_PERCH_STYLES: string;

declare module "*.css";
