/** Every stylesheet that the entry imports, supplied by renderer/pack. */
declare const GRAFT_STYLES: string;

/** cards/decoration.css with all that it imports. */
declare const GRAFT_DECORATION_STYLES: string;

declare module "*.css";
