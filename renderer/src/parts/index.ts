import "./parts.css";

export { Button, IconButton, LinkButton, PlainButton, PrimaryButton, ToolButton } from "./button";
export { Changed, Delta, isChanged } from "./changed";
export { Heading, HeadingLevel, Under } from "./heading";
export { Icon } from "./icon";
export { Link, movedLink, moveLinks } from "./link";
export { Markdown } from "./markdown";
export { Pager } from "./pager";
export { type RankedItem, RankedList } from "./ranked-list";
export { Scroller } from "./scroller";
export { Slider } from "./slider";
export { drilled, drillKey, toggled } from "./state";
export { isAllReadable, TypedInput } from "./typed-input";
export { Cell, isBlank, PlainValue, Value } from "./value";
