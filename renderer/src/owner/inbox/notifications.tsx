import { useEffect, useRef, useState } from "preact/hooks";
import type { Notice, Overview } from "../../generated/owner";
import { plural, t } from "../../i18n";
import { Button, LinkButton } from "../../parts/button";
import { type Owner, useOwner } from "../context";
import { linkOf, routeOfNotice } from "./target";

/** More notices than this at once are announced as one. */
const MOST_APART = 3;
/** How many notices the browser remembers having announced: far more than an overview holds. */
const MOST_REMEMBERED = 1000;

/** By notice, the time from which it is to be announced again because it was snoozed, or else 0. It exists while notifications are on. */
type Announced = Record<string, number>;

/** The sample is served at the same address as the owner's own inbox, and has ids of its own. */
function keyOf({ connection }: Overview): string {
  return `graft:announced:${connection.sample ? "sample" : connection.account}`;
}

function isOn(overview: Overview): boolean {
  return (
    "Notification" in window && Notification.permission === "granted" && localStorage.getItem(keyOf(overview)) !== null
  );
}

/** Turns this browser's notifications on and off. The browser is asked only after a click. */
export function Notifications() {
  const { overview } = useOwner();
  const [, redraw] = useState({});
  if (!("Notification" in window)) return null;
  const turnOn = async () => {
    if ((await Notification.requestPermission()) === "granted") {
      localStorage.setItem(keyOf(overview), "{}");
      takeUnannounced(overview, Date.now()); // what is on the screen now is no news
    }
    redraw({});
  };
  const turnOff = () => {
    localStorage.removeItem(keyOf(overview));
    redraw({});
  };
  return (
    <section>
      <h2>{t("Notifications")}</h2>
      {Notification.permission === "denied" ? (
        <p class="graft-muted">
          {t("The browser blocks notifications from this page. Allow them in its site settings.")}
        </p>
      ) : isOn(overview) ? (
        <p class="graft-muted">
          {t("This browser notifies you while this page is open in a tab.")}{" "}
          <LinkButton onClick={turnOff}>{t("Turn off")}</LinkButton>
        </p>
      ) : (
        <Button onClick={turnOn}>{t("Notify me in this browser")}</Button>
      )}
    </section>
  );
}

/** Announces each new notice once, in whichever tab sees it first. What comes in the quiet hours waits for their end. */
export function Announcer() {
  const owner = useOwner();
  const latest = useRef(owner);
  latest.current = owner;
  const { overview, client } = owner;
  useEffect(() => {
    if (!isOn(overview) || overview.inbox.quiet_until) return;
    void navigator.locks.request(keyOf(overview), () => {
      if (isOn(overview)) announce(takeUnannounced(overview, client.now()), () => latest.current);
    });
  }, [overview]);
  return null;
}

/** Gives the notices that no tab has announced, and notes that this one does. */
function takeUnannounced(overview: Overview, now: number): Notice[] {
  const announced: Announced = JSON.parse(localStorage.getItem(keyOf(overview)) ?? "{}");
  const fresh: Notice[] = [];
  for (const notice of overview.inbox.notices) {
    const again = announced[notice.id];
    if (notice.snoozed_until) {
      if (Date.parse(notice.snoozed_until) > now) announced[notice.id] = Date.parse(notice.snoozed_until);
    } else if (again === undefined || (again > 0 && again <= now)) {
      fresh.push(notice);
      announced[notice.id] = 0;
    }
  }
  localStorage.setItem(
    keyOf(overview),
    JSON.stringify(Object.fromEntries(Object.entries(announced).slice(-MOST_REMEMBERED))),
  );
  return fresh;
}

function announce(notices: Notice[], owner: () => Owner): void {
  const show = (title: string, body: string, id: number | undefined, open: () => void) => {
    const notification = new Notification(title, { body, tag: `graft-${id}` });
    notification.onclick = () => {
      notification.close();
      open();
    };
  };
  const goTo: Owner["go"] = (route) => {
    focus();
    owner().go(route);
  };
  if (notices.length > MOST_APART) {
    const { unseen } = owner().overview.inbox;
    const titles = [...new Set(notices.map(({ title }) => title))].join(" · ");
    show(plural(unseen, "{n} new notice", "{n} new notices"), titles, notices[0]?.id, () => goTo({ section: "inbox" }));
    return;
  }
  for (const notice of notices) {
    show(notice.title, notice.text, notice.id, () => {
      const link = linkOf(notice);
      void owner().act({ op: "seen", inbox: { notices: [notice.id] }, on: true });
      if (link) open(link, "_blank", "noreferrer");
      else goTo(routeOfNotice(notice, owner().overview) ?? { section: "inbox", id: String(notice.id) });
    });
  }
}
