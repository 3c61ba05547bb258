import { Button, host, SegmentedControl, Textarea } from "@hermes/plugin-sdk";
import { useState } from "preact/hooks";
import type { KeyboardEvent } from "react";
import type { Overview } from "../generated/owner";
import type { Status } from "../generated/service";
import { plural, say, t } from "../i18n";
import { ChannelAlert } from "../owner/channels/channels";
import { acting, type Owner, OwnerContext } from "../owner/context";
import { GuestNote } from "../owner/guest-note";
import { sectionTitles } from "../owner/header";
import { ErrorNotice } from "../owner/notices";
import { stopSecondClick } from "../owner/repeats";
import { ReviewPanel } from "../owner/reviews/review-panel";
import type { Route, Section } from "../owner/route";
import { screens } from "../owner/screens";
import { SourceAlert } from "../owner/sources/sources";
import { Themed } from "../theme";
import { BOARD_PATH } from "./board-page";
import type { Browser } from "./browser";
import { OfferedChange, submitToChat } from "./offered-change";
import { Problem } from "./problem";
import { usePlugin } from "./root";
import { useStore } from "./store";

type Screen = keyof typeof screens;

/** Graft's pane in Hermes: the owner's screens, one at a time, below what only Hermes has. */
export function Pane() {
  const { ctx, profile, locale } = usePlugin();
  const { overview, trouble, refusal, offeredChange } = useStore(profile);
  const error = trouble ?? refusal;
  const openLink = (event: MouseEvent) => {
    const link = (event.target as Element).closest("a")?.href;
    if (!link) return;
    event.preventDefault();
    void ctx.os.openExternal(link);
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a link's key press arrives as a click
    <section
      class="graft-pane"
      aria-label="Graft"
      lang={locale}
      dir={locale.startsWith("ar") ? "rtl" : "ltr"}
      onClickCapture={stopSecondClick}
      onClick={openLink}
    >
      {error && (
        <Themed locale={locale} class="pane-error">
          <ErrorNotice error={error} onClose={trouble ? undefined : () => profile.report(undefined)} />
        </Themed>
      )}
      {overview && <Content overview={overview} />}
      {offeredChange && <OfferedChange request={offeredChange} />}
    </section>
  );
}

function Content({ overview }: { overview: Overview }) {
  const { profile, locale } = usePlugin();
  const { reading } = useStore(profile);
  const waiting = overview.open.length;
  const [shown, show] = useState<{ section: Screen; id?: string }>({ section: waiting ? "reviews" : "features" });
  const go = ({ section, id }: Route) => {
    profile.report(undefined);
    if (section === "board") {
      profile.set({ board: { feature: id } });
      host.navigate(BOARD_PATH);
    } else if (id && (section === "reviews" || section === "history")) profile.set({ reading: id });
    else if (section !== "account") show({ section, id });
  };
  const { client } = profile.backend;
  const { report } = profile;
  // The profile has already taken an overview that came with the reply.
  const act = acting(client, report, (reply) => reply?.overview ?? profile.refresh());
  const owner: Owner = { client, overview, go, report, act, tellAgent: submitToChat };
  const counted = (title: string, count: number) => (count > 0 ? `${title} · ${count.toLocaleString(locale)}` : title);
  const tabs: Array<{ id: Screen; label: string }> = [
    { id: "features", label: t("Features") },
    { id: "inbox", label: counted(t("Inbox"), overview.inbox.unseen) },
    { id: "reviews", label: counted(t("Reviews"), waiting) },
    { id: "history", label: t("History") },
  ];
  const tab = tabs.find(({ id }) => id === shown.section)?.id ?? "features";
  const links: Section[] = overview.connection.connected
    ? ["templates", "board", "done", "past", "channels", "sources"]
    : ["templates", "board", "sources"];
  const Shown = screens[shown.section];
  const { zone } = overview.connection;
  const others = overview.open.filter(({ id }) => id !== reading);
  return (
    <OwnerContext.Provider value={owner}>
      {/* Hidden, not removed: a review that arrives must not cost the owner what they were typing. */}
      <div class="pane-stack" hidden={Boolean(reading)}>
        {overview.connections.map((connection) => (
          <Connection key={connection.name} connection={connection} />
        ))}
        <RequestBox />
        <SegmentedControl options={tabs} value={tab} onChange={(section) => go({ section })} />
        {tab === "features" && (
          <div class="pane-row">
            {links.map((section) => (
              <Button
                key={section}
                size="xs"
                variant={section === shown.section ? "default" : "secondary"}
                onClick={() => go({ section: section === shown.section ? "features" : section })}
              >
                {sectionTitles[section]()}
              </Button>
            ))}
          </div>
        )}
        <Themed locale={locale} zone={zone}>
          <GuestNote />
          {shown.section !== "channels" && <ChannelAlert />}
          {shown.section !== "sources" && <SourceAlert />}
          {/* The list of reviews holds nothing typed, and each review that it lists would cost a process to follow. */}
          {!(reading && tab === "reviews") && <Shown id={shown.id} listOnly />}
        </Themed>
      </div>
      {reading && (
        <>
          <div class="pane-row pane-apart">
            <Button size="xs" variant="secondary" onClick={() => profile.set({ reading: undefined })}>
              {t("Back")}
            </Button>
            {others[0] && (
              <Button size="xs" variant="secondary" onClick={() => go({ section: "reviews", id: others[0]?.id })}>
                {plural(others.length, "{n} more review", "{n} more reviews")}
              </Button>
            )}
          </div>
          <Themed locale={locale} zone={zone}>
            <ReviewPanel key={reading} id={reading} />
          </Themed>
        </>
      )}
    </OwnerContext.Provider>
  );
}

/** Sends a request to the chat, worded so that the agent reaches for Graft. */
function RequestBox() {
  const [text, setText] = useState("");
  const [undelivered, setUndelivered] = useState(false);
  const send = () => {
    if (!text.trim()) return;
    const sent = submitToChat(`With Graft: ${text.trim()}`);
    setUndelivered(!sent);
    if (sent) setText("");
  };
  const sendOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  };
  return (
    <div class="pane-stack">
      <Textarea
        rows={2}
        dir="auto"
        aria-label={t("Ask for a feature")}
        placeholder={t("Ask for a feature, such as overdue work by owner")}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={sendOnEnter}
      />
      {text.trim() && (
        <Button className="pane-end" size="xs" onClick={send}>
          {t("Send to the chat")}
        </Button>
      )}
      {undelivered && <Problem>{t("No chat took the request. Open one, or type the request there.")}</Problem>}
    </div>
  );
}

type BrowserStatus = Browser["state"]["status"];

const explanations: Record<BrowserStatus, (address: string) => string> = {
  stopped: (address) => t("Open {address} in this chat's Browser to see your features there.", { address }),
  preparing: () => t("Connecting…"),
  asking: () => t("Hermes may ask whether Graft can run scripts on this site."),
  configured: () => t("Your features are in the Browser."),
  none: () => t("Log in, in the Browser, to see your features."),
  other: () => t("Someone else is logged in, so no feature is shown."),
  refused: () => t("Graft was not allowed to run scripts on this site. Hermes asks again after a restart."),
  elsewhere: (address) => t("The Browser is on another site. Go to {address}, then try again.", { address }),
  closed: (address) =>
    t("Open {address} in this chat's Browser first. A Browser that is popped out is beyond reach; dock it again.", {
      address,
    }),
  silent: () => t("The page stopped answering. Reload it, then try again."),
  moved: () => t("You moved to another chat. Show the features again when its Browser is ready."),
  old: () => t("This Hermes Desktop is too old to show features in its Browser. Update to 0.23, or run graft serve."),
};

const attached: BrowserStatus[] = ["asking", "configured", "none", "other"];

/** The account, and whether its features are in the Browser. */
function Connection({ connection }: { connection: Status }) {
  const { app, name, connected, account, link, trouble, warning } = connection;
  const { browser } = usePlugin().profile;
  const state = useStore(browser);
  const isAnothers = state.app !== undefined && state.app !== name;
  const { status, error } = isAnothers ? { status: "stopped" as const, error: undefined } : state;
  const [checking, setChecking] = useState(false);
  const check = async () => {
    setChecking(true);
    await browser.check();
    setChecking(false);
  };
  if (!connected) return <p class="pane-card pane-advice">{trouble ?? t("No app connected")}</p>;
  const problem = error ?? trouble ?? (warning && say(warning));
  return (
    <div class="pane-card pane-stack" data-status={status}>
      <div class="pane-row">
        <span class="pane-dot" data-tone={problem ? "danger" : status === "configured" ? "success" : "muted"} />
        <strong>{app}</strong>
        {attached.includes(status) ? (
          <Button size="xs" variant="secondary" onClick={() => browser.detach()}>
            {t("Hide in the Browser")}
          </Button>
        ) : (
          <Button
            size="xs"
            disabled={status === "old" || state.status === "preparing"}
            onClick={() => browser.attach(name)}
          >
            {t("Show in the Browser")}
          </Button>
        )}
      </div>
      <p role="status">{explanations[status](link ?? app)}</p>
      <bdi class="graft-muted">{account}</bdi>
      {problem && <Problem>{problem}</Problem>}
      {problem && (
        <Button className="pane-end" size="xs" variant="secondary" disabled={checking} onClick={check}>
          {t("Try the connection once more")}
        </Button>
      )}
    </div>
  );
}
