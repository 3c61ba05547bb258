import type { FunctionComponent } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useIsWarnedOf } from "../feature/notices";
import type { Overview } from "../generated/owner";
import { t } from "../i18n";
import { Outbox } from "../session/outbox";
import { Themed } from "../theme";
import { Board } from "./board/board";
import { ChannelAlert } from "./channels/channels";
import type { OwnerClient } from "./client";
import { acting, type Owner, OwnerContext, useLanguage } from "./context";
import { GuestNote } from "./guest-note";
import { ConnectionWarnings, Header, SettingsTabs } from "./header";
import { Announcer, Notifications } from "./inbox/notifications";
import { Empty, ErrorNotice } from "./notices";
import { stopSecondClick } from "./repeats";
import type { Route, ScreenProps, Section } from "./route";
import { screens } from "./screens";
import { SourceAlert } from "./sources/sources";
import { useOverview } from "./use-overview";
import "./owner.css";

interface Props {
  client: OwnerClient;
  sections: Section[];
  /** Undefined leaves the choice of a first section to the page. */
  route: Route | undefined;
  onRoute(route: Route): void;
  /** Overrides the app user's language. */
  locale?: string;
  paneLink?: string;
  team?: Owner["team"];
  /** Keeps apart the unsaved entries of those who share this address. It is asked once there is an overview. */
  storageScope?(): string;
  /** Something that failed in the host's own work for the pane. */
  failure?: Error;
  /** Told how many reviews and notices await the owner, and in which language the page is. */
  onStatus?(waiting: number, locale: string): void;
}

const guestSections: Section[] = ["inbox", "reviews", "history", "board"];

export function App(props: Props) {
  const { client, onRoute, locale, paneLink, team, storageScope, failure, onStatus } = props;
  const { overview, trouble, refresh } = useOverview(client);
  const sections = props.sections.filter((section) => !overview?.guest || guestSections.includes(section));
  const route = props.route && sections.includes(props.route.section) ? props.route : undefined;
  const isWarnedOf = useIsWarnedOf(trouble?.message);
  const [refusal, report] = useState<Error | undefined>(undefined);
  const language = useLanguage(client, overview && (locale ?? overview.connection.locale ?? navigator.language));
  const outbox = useOutbox(client, overview && (storageScope?.() ?? scopeOf(overview)));
  const zone = overview?.connection.zone;
  const [first, setFirst] = useState<Route | undefined>(undefined);
  if (overview && !first) setFirst({ section: firstSection(overview, sections) });

  const waiting = overview ? waitingIn(overview) : 0;
  useEffect(() => onStatus?.(waiting, language ?? "en"), [waiting, language]);

  useEffect(() => report(undefined), [route?.section, route?.id]);
  useEffect(() => report(failure), [failure]);

  const shown = route ?? first;
  if (!overview || !outbox || !language || !shown) {
    return (
      <Themed locale="en" zone={zone}>
        <main class="owner">{trouble && <Empty title={t("Graft is not available")}>{trouble.message}</Empty>}</main>
      </Themed>
    );
  }

  const owner: Owner = {
    client,
    overview,
    go: onRoute,
    act: acting(client, report, refresh),
    report,
    team,
    Notifications,
  };
  const Screen: FunctionComponent<ScreenProps> | undefined = { ...screens, account: team?.Account, board: undefined }[
    shown.section
  ];
  return (
    <Themed locale={language} zone={zone}>
      <OwnerContext.Provider value={owner}>
        <div class="owner" onClickCapture={stopSecondClick}>
          <Header sections={sections} current={shown.section} />
          <ConnectionWarnings />
          <GuestNote />
          {shown.section !== "channels" && <ChannelAlert />}
          {shown.section !== "sources" && <SourceAlert />}
          {sections.includes("inbox") && <Announcer />}
          <main class="owner-main">
            <SettingsTabs sections={sections} current={shown.section} />
            {Screen ? <Screen id={shown.id} /> : <Board id={shown.id} outbox={outbox} paneLink={paneLink} />}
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

/** A review that has a notice counts once. */
function waitingIn({ open, inbox }: Overview): number {
  const isNoticed = (id: string) => inbox.notices.some((notice) => notice.review_id === id && !notice.snoozed_until);
  return inbox.unseen + open.filter(({ id }) => !isNoticed(id)).length;
}

/** Reviews that wait come first, and then notices. Someone with no feature yet is led to the templates. */
function firstSection({ open, features, inbox }: Overview, sections: Section[]): Section {
  const wanted: Section[] = ["reviews", "board"];
  if (open.length === 0 && features.length === 0) wanted.unshift("templates");
  if (open.length === 0 && inbox.unseen > 0) wanted.unshift("inbox");
  return wanted.find((section) => sections.includes(section)) ?? sections[0] ?? "board";
}

/** The sample is served at the same address as the owner's own features, and must not be sent their entries. */
function scopeOf({ connection }: Overview): string {
  return connection.sample ? "sample" : "own";
}

function useOutbox(client: OwnerClient, scope: string | undefined): Outbox | undefined {
  const outbox = useMemo(
    () =>
      scope
        ? new Outbox(client.pages, scope, ({ feature, entry }) => client.call({ op: "enter", id: feature, entry }))
        : undefined,
    [client, scope],
  );
  useEffect(() => outbox?.start(), [outbox]);
  return outbox;
}
