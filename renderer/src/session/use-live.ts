import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { AnswerBackend } from "../answer/answering";
import type { Backend, DraftChannel } from "../editing";
import { messageOf } from "../errors";
import type { AllRows } from "../feature";
import type { ViewRequest } from "../generated/page";
import type { Control, Entries, Page, View, Viewer } from "../generated/view";
import { EnterContext, type EntryStore } from "../widgets/input/entering";
import { Address, type Part } from "./address";
import { answerBackendFor } from "./answer-backend";
import { backendFor } from "./backend";
import { choicesKey, loadChoices, saveChoices } from "./choices";
import type { Client } from "./client";
import { allRowsOf, downloadCSV } from "./download";
import { Followed, type Shown } from "./followed";
import { type Outbox, outboxOf } from "./outbox";

/** One feature in one place. Only its cards and those hidden may change while it is mounted. */
export interface Subject {
  client: Client;
  /** Keeps apart the choices and drafts of accounts that share a browser. */
  account: string;
  feature: string;
  /** The names by which an address may open it, if there is any but its id. */
  names?: string[];
  /** The revision that a chat was shown. A card stays that one, and any other feature follows the newest. */
  revision?: number;
  place?: string;
  page?: Page;
  /** The records on the app's own board. */
  cards?: number[];
  /** Those of them that some feature hides. */
  hidden?: number[];
  paneLink?: string;
  /** The part of the address that carries its choices. A frame has no address. */
  part?: Part;
  /** The language of the page around it, which an app may not tell through its API. */
  locale?: string;
}

export interface Live {
  view?: View;
  /** Why there is no view, or why a download failed. */
  error?: string;
  viewer: Viewer;
  setViewer(viewer: Viewer): void;
  /** The view that is on screen, as Graft is asked for it. */
  request(): ViewRequest;
  download(widget: string): void;
  allRows: AllRows;
  backend: Backend;
  drafts: DraftChannel;
  answers: AnswerBackend;
  /** Has the view take in entries that may not be saved yet. */
  setUnsaved(unsaved: Entries | undefined): void;
  /** Where its entries go, and the outbox behind that unless the host has its own. */
  entries: EntryStore;
  outbox?: Outbox;
}

/** Follows a feature's view. The viewer's choices are remembered in the browser, and those in the address win. */
export function useLive(subject: Subject): Live {
  const { client, account, feature, revision, place, page, cards, hidden, paneLink, part, locale } = subject;
  const key = choicesKey(account, feature, place, page);
  const [address] = useState(() => part && new Address(part, subject.names ?? [feature]));
  const [viewer, setViewer] = useState(() => withAddressed(loadChoices(key), address));
  const [shown, setShown] = useState<Shown>({});
  const [refusal, setRefusal] = useState<string | undefined>(undefined);
  const [followed] = useState(() => new Followed({ feature, revision, place, page, cards, hidden, viewer }, setShown));

  useLayoutEffect(() => client.follower.follow(followed), []);
  useLayoutEffect(() => {
    const { request } = followed;
    if (cards !== request.cards || hidden !== request.hidden) client.follower.change(followed, { cards, hidden });
  }, [cards, hidden]);

  const show = (next: Viewer) => {
    client.follower.change(followed, { viewer: next }); // first, so that Graft works while the page is drawn
    setViewer(next);
  };
  // An address may give a record by its name, as the agent does, while an input needs the id that Graft made of it.
  const isAddressed = useRef(Boolean(address?.read()?.controls));
  useLayoutEffect(() => {
    const controls = shown.view?.controls;
    if (!isAddressed.current || !controls || controls.some(({ loading }) => loading)) return;
    isAddressed.current = false;
    const next = withValuesOf(controls, viewer);
    if (JSON.stringify(next) === JSON.stringify(viewer)) return;
    show(next);
    address?.write(next, false);
  }, [shown.view?.controls]);
  useLayoutEffect(() => {
    address?.write(viewer, false);
    const navigate = () => {
      if (!address?.isNamed()) return;
      const next = withAddressed(followed.request.viewer ?? {}, address);
      isAddressed.current = true;
      address.write(next, false);
      show(next);
    };
    addEventListener("hashchange", navigate);
    return () => removeEventListener("hashchange", navigate);
  }, []);

  const given = useContext(EnterContext);
  const [entries] = useState(() => given ?? outboxOf(client, account).entriesOf(feature, revision));

  const { view, trouble } = shown;
  const current = () => ({ request: followed.request, revision: followed.shown.revision ?? 0 });
  return {
    view: useMemo(() => view && inPage(view, trouble, locale), [view, trouble]),
    error: view ? refusal : (shown.error ?? trouble),
    viewer,
    entries,
    outbox: given ? undefined : outboxOf(client, account),
    setViewer(next) {
      const before = followed.request.viewer ?? {};
      isAddressed.current = false;
      show(next);
      saveChoices(key, before, next);
      if (next.controls !== before.controls || next.tab !== before.tab) address?.write(next, true);
    },
    request: () => followed.request,
    download(widget) {
      setRefusal(undefined);
      // The export reads the app, so the view is brought up to its age and its gaps at once.
      downloadCSV(client, followed.request, widget).then(client.follower.pollNow, (failure) =>
        setRefusal(messageOf(failure)),
      );
    },
    allRows: allRowsOf(client, followed.request, (whole) => inPage(whole, undefined, locale)),
    drafts: {
      ask: (draft) => draft !== followed.request.draft && client.follower.change(followed, { draft }),
      answered: shown.draft,
      shown: view?.draft,
    },
    answers: useMemo(() => answerBackendFor(client, followed), []),
    setUnsaved: (unsaved) => client.follower.change(followed, { unsaved }),
    backend: useMemo(() => backendFor(client, current, paneLink), [paneLink]),
  };
}

function withAddressed(viewer: Viewer, address: Address | undefined): Viewer {
  return Object.fromEntries(Object.entries({ ...viewer, ...address?.read() }).filter(([, value]) => value));
}

function withValuesOf(controls: Control[], viewer: Viewer): Viewer {
  const taken = controls.filter(({ id, problem }) => !problem && Object.hasOwn(viewer.controls ?? {}, id));
  const values = Object.fromEntries(taken.map(({ id, value }) => [id, value]));
  return taken.length > 0 ? { ...viewer, controls: { ...viewer.controls, ...values } } : viewer;
}

function inPage(view: View, trouble: string | undefined, locale = view.locale): View {
  // The view's own tag may name a region as well.
  return {
    ...view,
    locale: view.locale.startsWith(locale) ? view.locale : locale,
    ...(trouble && { stale: true, trouble }),
  };
}
