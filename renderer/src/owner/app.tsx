import { useEffect, useMemo, useState } from "preact/hooks";
import { useIsWarnedOf } from "../feature/use-outage";
import type { Overview, Request } from "../generated/owner";
import { t } from "../i18n";
import { loadLanguage } from "../session";
import { Themed } from "../theme";
import { Board } from "./board/board";
import { Outbox } from "./board/outbox";
import { type Owner, OwnerContext } from "./context";
import type { Desk } from "./desk";
import { DoneColumns } from "./done/done-columns";
import { Features } from "./features/features";
import { Templates } from "./features/templates";
import { Header } from "./header";
import { Empty, ErrorNotice } from "./notices";
import { stopSecondClick } from "./repeats";
import { History } from "./reviews/history";
import { Inbox } from "./reviews/inbox";
import type { Route, Section } from "./route";
import { useOverview } from "./use-overview";
import "./owner.css";

interface Props {
  desk: Desk;
  sections: Section[];
  /** Undefined leaves the choice of a first section to the page. */
  route: Route | undefined;
  onRoute(route: Route): void;
  /** Overrides the app user's language. */
  locale?: string;
  paneLink?: string;
  /** Told how many reviews await the owner, and in which language the page is. */
  onStatus?(waiting: number, locale: string): void;
}

const views = {
  reviews: Inbox,
  history: History,
  board: Board,
  features: Features,
  templates: Templates,
  done: DoneColumns,
};

export function App({ desk, sections, route, onRoute, locale, paneLink, onStatus }: Props) {
  const { overview, trouble, refresh } = useOverview(desk);
  const isWarnedOf = useIsWarnedOf(trouble?.message);
  const [refusal, report] = useState<Error | undefined>(undefined);
  const language = useLanguage(desk, overview && (locale ?? overview.connection.locale ?? navigator.language));
  const outbox = useOutbox(desk, overview);
  const zone = overview?.connection.zone;
  const [first, setFirst] = useState<Route | undefined>(undefined);
  if (overview && !first) setFirst({ section: firstSection(overview, sections) });

  const waiting = overview?.open.length ?? 0;
  useEffect(() => onStatus?.(waiting, language ?? "en"), [waiting, language]);

  useEffect(() => report(undefined), [route?.section, route?.id]);

  const shown = route ?? first;
  if (!overview || !outbox || !language || !shown) {
    return (
      <Themed locale="en" zone={zone}>
        <main class="owner">{trouble && <Empty title={t("Graft is not available")}>{trouble.message}</Empty>}</main>
      </Themed>
    );
  }

  const act = async (request: Request) => {
    report(undefined);
    const reply = await desk.call(request).catch((error: Error) => void report(error));
    await refresh();
    return reply;
  };
  const owner: Owner = { desk, outbox, overview, paneLink, go: onRoute, act, report };
  const View = views[shown.section];
  return (
    <Themed locale={language} zone={zone}>
      <OwnerContext.Provider value={owner}>
        <div class="owner" onClickCapture={stopSecondClick}>
          <Header sections={sections} current={shown.section} />
          <main class="owner-main">
            <View id={shown.id} />
          </main>
          <div class="owner-notices">
            {trouble && !isWarnedOf && <ErrorNotice error={trouble} />}
            {refusal && !trouble && <ErrorNotice error={refusal} onClose={() => report(undefined)} />}
          </div>
        </div>
      </OwnerContext.Provider>
    </Themed>
  );
}

/** Reviews that wait come first. Someone with no feature yet is led to the templates. */
function firstSection({ open, features }: Overview, sections: Section[]): Section {
  const wanted: Section[] = ["reviews", "board"];
  if (open.length === 0 && features.length === 0) wanted.unshift("templates");
  return wanted.find((section) => sections.includes(section)) ?? sections[0] ?? "board";
}

/** The sample is served at the same address as the owner's own features, and must not be sent their entries. */
function useOutbox(desk: Desk, overview: Overview | undefined): Outbox | undefined {
  const scope = overview && (overview.connection.sample ? "sample" : "own");
  const outbox = useMemo(() => scope && new Outbox(desk, scope), [desk, scope]);
  useEffect(() => outbox?.start(), [outbox]);
  return outbox;
}

/** Gives a language once its translations are in place. */
function useLanguage(desk: Desk, wanted: string | undefined): string | undefined {
  const [loaded, setLoaded] = useState<string | undefined>(undefined);
  useEffect(() => {
    if (wanted) void loadLanguage(desk.pages, wanted).then(() => setLoaded(wanted));
  }, [desk, wanted]);
  return loaded;
}
