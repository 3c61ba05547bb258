import { useIsWarnedOf } from "../feature/notices";
import { say, t } from "../i18n";
import { LinkButton } from "../parts/button";
import { ConnectLink } from "./connect/link";
import { useOwner } from "./context";
import type { Section } from "./route";

export const sectionTitles: Record<Section, () => string> = {
  inbox: () => t("Inbox"),
  reviews: () => t("Reviews"),
  history: () => t("History"),
  board: () => t("Board"),
  features: () => t("Features"),
  templates: () => t("Templates"),
  done: () => t("Done columns"),
  past: () => t("Task history"),
  channels: () => t("Channels"),
  sources: () => t("Sources"),
  account: () => t("Account"),
};

/** These have a tab each. The others, which are seldom needed, share one. */
const everyday: Section[] = ["inbox", "reviews", "history", "board", "features", "templates"];

interface Props {
  sections: Section[];
  current: Section;
}

function settingsAmong(sections: Section[]): Section[] {
  return sections.filter((section) => !everyday.includes(section));
}

export function Header({ sections, current }: Props) {
  const { overview } = useOwner();
  const settings = settingsAmong(sections);
  const counts: Partial<Record<Section, number>> = { inbox: overview.inbox.unseen, reviews: overview.open.length };
  return (
    <header class="owner-header">
      <Logo />
      <nav aria-label={t("Sections")}>
        {everyday
          .filter((section) => sections.includes(section))
          .map((section) => (
            <Tab key={section} section={section} isCurrent={section === current} count={counts[section]} />
          ))}
        {settings[0] && <Tab section={settings[0]} isCurrent={settings.includes(current)} title={t("Settings")} />}
      </nav>
      <Connection />
    </header>
  );
}

export function Logo() {
  return (
    <h1 class="owner-logo">
      <svg viewBox="0 0 24 24" width="22" height="22" aria-hidden="true">
        <path d="M8 22V3M8 16c0-5 10-3 10-10" />
      </svg>
      Graft
    </h1>
  );
}

/** Leads from one of the settings to the others. */
export function SettingsTabs({ sections, current }: Props) {
  const settings = settingsAmong(sections);
  if (!settings.includes(current)) return null;
  return (
    <nav class="board-tabs owner-settings" aria-label={t("Settings")}>
      {settings.map((section) => (
        <Tab key={section} section={section} isCurrent={section === current} />
      ))}
      <ConnectLink />
    </nav>
  );
}

/** A count keeps its width up to this. */
const MOST_COUNTED = 99;

function Tab({
  section,
  isCurrent,
  count,
  title,
}: {
  section: Section;
  isCurrent: boolean;
  count?: number;
  title?: string;
}) {
  const { go } = useOwner();
  return (
    <button type="button" aria-current={isCurrent ? "page" : undefined} onClick={() => go({ section })}>
      {title ?? sectionTitles[section]()}
      {count !== undefined && (
        <span class="owner-count" data-section={section} data-any={count > 0} aria-live="polite">
          {count > MOST_COUNTED ? `${MOST_COUNTED}+` : count}
        </span>
      )}
    </button>
  );
}

/** Says who the owner is, or the first trouble, and links to each app. */
function Connection() {
  const { overview, team, go } = useOwner();
  const { connected, account, sample } = overview.connection;
  const open = overview.connections.filter((connection) => connection.connected);
  const trouble = open.find((connection) => connection.trouble)?.trouble;
  const isWarnedOf = useIsWarnedOf(trouble);
  const name = connected ? (sample ? t("Sample data") : account) : t("No app connected");
  return (
    <div class="owner-connection" data-trouble={Boolean(trouble)}>
      {team && (!trouble || isWarnedOf) ? (
        <LinkButton title={t("Account")} onClick={() => go({ section: "account" })}>
          <bdi>{team.member.name}</bdi>
        </LinkButton>
      ) : (
        <bdi title={trouble ?? overview.connection.trouble ?? open.map((each) => each.account).join("\n")}>
          {(!isWarnedOf && trouble) || name}
        </bdi>
      )}
      {open.map(
        ({ app, link }) =>
          link && (
            <a key={app} href={link} target="_blank" rel="noopener">
              {t("Open {app}", { app })}
            </a>
          ),
      )}
    </div>
  );
}

/** What the owner should mend in each app's set-up. An app that a member has not added counts only if they came from its page. */
export function ConnectionWarnings() {
  const { overview, team } = useOwner();
  const isMeant = (name: string, link?: string) =>
    !team || team.member.accounts.some(({ app }) => app === name) || (link && cameFrom(link));
  const warnings = overview.connections.map(({ name, link, connected, trouble, warning }) =>
    connected ? warning && say(warning) : overview.connection.connected && isMeant(name, link) && trouble,
  );
  return (
    <>
      {warnings.filter(Boolean).map((text) => (
        <div key={text} class="owner-warning graft-alert" data-tone="warning" role="status">
          {text}
        </div>
      ))}
    </>
  );
}

/** Says whether a page of an address's site led here, as an invitation in an app does. */
export function cameFrom(address: string): boolean {
  return document.referrer.startsWith(`${new URL(address, location.href).origin}/`);
}
