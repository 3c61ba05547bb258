import "./theme.css";
import "./base.css";

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { createFormat, FormatContext } from "../format";

const CLOCK_TICK_MS = 20_000;

interface Props {
  locale: string;
  /** An IANA name. Without it, the browser's. */
  zone?: string;
  /** The day that relative dates count from. Without it, the clock's. */
  today?: string;
  class?: string;
  children: ComponentChildren;
}

/** Gives what it holds the theme, the language's direction and the format context. */
export function Themed({ locale, zone, today, class: name = "", children }: Props) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const clock = setInterval(() => setNow(Date.now()), CLOCK_TICK_MS);
    return () => clearInterval(clock);
  }, []);
  const format = useMemo(() => createFormat({ locale, zone, today, now }), [locale, zone, today, now]);
  return (
    <FormatContext.Provider value={format}>
      <div class={`graft ${name}`} lang={format.locale} dir={format.rtl ? "rtl" : "ltr"}>
        {children}
      </div>
    </FormatContext.Provider>
  );
}
