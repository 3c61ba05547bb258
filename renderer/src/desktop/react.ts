// Hermes offers only React, and its install rules refuse Preact's code. So renderer/pack answers every import of
// Preact with this file, and the owner's screens are compiled for both from one source.
import type { ElementType, Key } from "react";
import * as runtime from "react/jsx-runtime";

export {
  createContext,
  Fragment,
  useContext,
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";

export const jsx = withClassName(runtime.jsx);
export const jsxs = withClassName(runtime.jsxs);

function withClassName(create: typeof runtime.jsx) {
  return (type: ElementType, props: { class?: string; for?: string }, key?: Key) => {
    const { class: className, for: htmlFor, ...rest } = props;
    return create(type, typeof type === "string" ? { ...rest, className, htmlFor } : props, key);
  };
}
