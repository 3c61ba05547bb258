import "./inbox.css";

import { useEffect, useRef, useState } from "preact/hooks";
import { Menu } from "../../editing/menu";
import { useFormat } from "../../format";
import type { InboxRequest, Notice, Op } from "../../generated/owner";
import { t } from "../../i18n";
import { Button, IconButton, LinkButton, ToolButton } from "../../parts/button";
import { saveFile } from "../../session/download";
import { useOwner, useReply } from "../context";
import { Empty } from "../notices";
import type { ScreenProps } from "../route";
import { InboxSettings } from "./settings";
import { linkOf, routeOfNotice } from "./target";

const PAGE = 50;

const filters = { all: () => t("All"), new: () => t("New"), snoozed: () => t("Snoozed") };
type Filter = keyof typeof filters;

/** What the watches have said, newest first. The notice that the address names is pointed out. */
export function Inbox({ id }: ScreenProps) {
  const { overview, act } = useOwner();
  const [show, setShow] = useState<Filter>("all");
  const [limit, setLimit] = useState(PAGE);
  const [changes, setChanges] = useState(0);
  const stamp = JSON.stringify([changes, overview.inbox.unseen, overview.inbox_stamp]);
  const inbox = useReply({ op: "inbox", inbox: { show, limit } }, stamp)?.inbox;
  const change: Change = async (op, request, rest) => {
    await act({ op, inbox: request, ...rest });
    setChanges((count) => count + 1);
  };
  const newest = inbox?.notices[0]?.id;
  const choose = (filter: Filter) => {
    setShow(filter);
    setLimit(PAGE);
  };
  return (
    <div class="inbox">
      <section class="owner-page" aria-label={t("Inbox")}>
        <header class="inbox-bar">
          {(Object.keys(filters) as Filter[]).map((filter) => (
            <Button key={filter} aria-pressed={filter === show} onClick={() => choose(filter)}>
              {filters[filter]()}
            </Button>
          ))}
          {newest !== undefined && show !== "snoozed" && overview.inbox.unseen > 0 && !overview.guest && (
            <LinkButton onClick={() => change("seen", { up_to: newest }, { on: true })}>
              {t("Mark all as seen")}
            </LinkButton>
          )}
        </header>
        {inbox?.notices.length === 0 && (
          <Empty title={show === "snoozed" ? t("Nothing is snoozed") : t("Nothing new")}>
            {show === "all" && (
              <p>
                {t(
                  "A watch tells you here when something happens. Ask your agent for one, or add the template Deadline watch.",
                )}
              </p>
            )}
          </Empty>
        )}
        <ul class="feature-list">
          {inbox?.notices.map((notice) => (
            <Item key={notice.id} notice={notice} current={String(notice.id) === id} change={change} />
          ))}
        </ul>
        {inbox?.more && <Button onClick={() => setLimit(limit + PAGE)}>{t("Show more")}</Button>}
      </section>
      {!overview.guest && <InboxSettings changes={changes} />}
    </div>
  );
}

type Change = (op: Op, request: InboxRequest, rest?: { id?: string; on?: boolean }) => Promise<void>;

function Item({ notice, current, change }: { notice: Notice; current: boolean; change: Change }) {
  const { go, overview } = useOwner();
  const format = useFormat();
  const row = useRef<HTMLLIElement>(null);
  const [menu, setMenu] = useState<HTMLElement | undefined>(undefined);
  useEffect(() => void (current && row.current?.scrollIntoView({ block: "center" })), [current]);
  const { id, seen, text, title, feature_title, snoozed_until } = notice;
  const mark = (on: boolean) => change("seen", { notices: [id] }, { on });
  const [link, route] = [linkOf(notice), routeOfNotice(notice, overview)];
  const open = () => {
    if (!seen && !overview.guest) void mark(true);
    if (route) go(route);
  };
  const words = <bdi>{text}</bdi>;
  return (
    <li
      ref={row}
      class="notice"
      data-notice={id}
      data-kind={notice.kind}
      data-seen={seen}
      aria-current={current || undefined}
    >
      <div class="feature-about">
        <p class="notice-text">
          {link ? (
            <a href={link} target="_blank" rel="noreferrer" onClick={open}>
              {words}
            </a>
          ) : route ? (
            <LinkButton onClick={open}>{words}</LinkButton>
          ) : (
            words
          )}
        </p>
        <p class="owner-meta">
          <bdi>{title}</bdi>
          {feature_title && feature_title !== title && <bdi>{feature_title}</bdi>}
          <time dateTime={notice.at} title={format.dateTime(notice.at)}>
            {format.age(notice.at)}
          </time>
          {snoozed_until && <span>{t("Snoozed until {time}", { time: format.dateTime(snoozed_until) })}</span>}
        </p>
      </div>
      {!overview.guest && (
        <div class="feature-buttons">
          <ToolButton
            aria-label={`${seen || snoozed_until ? t("Mark as new") : t("Seen")}: ${text}`}
            onClick={() => mark(!seen && !snoozed_until)}
          >
            {seen || snoozed_until ? t("Mark as new") : t("Seen")}
          </ToolButton>
          <IconButton
            icon="more"
            label={t("Actions for {name}", { name: text })}
            onClick={(event) => setMenu(event.currentTarget)}
          />
        </div>
      )}
      {menu && <NoticeMenu anchor={menu} notice={notice} change={change} onClose={() => setMenu(undefined)} />}
    </li>
  );
}

interface MenuProps {
  anchor: HTMLElement;
  notice: Notice;
  change: Change;
  onClose(): void;
}

function NoticeMenu({ anchor, notice: { id, kind, watch, feature_id }, change, onClose }: MenuProps) {
  const { act } = useOwner();
  const item = (label: string, run: () => unknown) => {
    const choose = () => {
      onClose();
      void run();
    };
    return { label, choose };
  };
  const snooze = (label: string, until: string) => item(label, () => change("snooze", { notices: [id], until }));
  const download = async () => {
    const file = (await act({ op: "digest", inbox: { notices: [id] } }))?.file;
    if (file) saveFile(file, "text/html");
  };
  const items = [
    ...(kind === "digest" ? [item(t("Download report"), download)] : []),
    snooze(t("Snooze for an hour"), "hour"),
    snooze(t("Snooze until tomorrow"), "tomorrow"),
    snooze(t("Snooze until Monday"), "week"),
    ...(watch ? [item(t("Mute this watch"), () => change("mute", { watch }, { id: feature_id, on: true }))] : []),
  ];
  return <Menu anchor={anchor} items={items} onClose={onClose} />;
}
