import "./team.css";

import { type ComponentChildren, createContext, Fragment } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Reply, Request, Welcome } from "../../generated/membership";
import type { Member } from "../../generated/store";
import { followForgetting, forget } from "../../host/forget";
import { t } from "../../i18n";
import { Themed } from "../../theme";
import type { OwnerClient } from "../client";
import { greet } from "../greet";
import { Empty } from "../notices";
import { ask, clientFor } from "./http";
import { SignIn } from "./sign-in";

const retryMs = 3000;
/** Says whose drafts and choices this browser holds. */
const storageKey = "graft:member";

/** What the screens of a signed-in member are given. */
interface Membership {
  member: Member;
  welcome: Welcome;
  ask(request: Request): Promise<Reply>;
  /** Asks again who is signed in, with which accounts. */
  refresh(): Promise<void>;
  /** Signs out or leaves, and has the browser forget the member. */
  end(op: "sign_out" | "sign_out_everywhere" | "leave"): Promise<void>;
}

const MembershipContext = createContext<Membership | undefined>(undefined);

export function useMembership(): Membership {
  const membership = useContext(MembershipContext);
  if (!membership) throw new Error("drawn outside a team's pane");
  return membership;
}

interface Props {
  pollMs: number;
  children(client: OwnerClient, member: Member): ComponentChildren;
}

/** Draws a team's pane for whoever is signed in, and otherwise the way in. The address stays, so a link leads on afterwards. */
export function TeamGate({ pollMs, children }: Props) {
  const { welcome, member, trouble, refresh } = useWelcome();
  const [hasLeft, setHasLeft] = useState(false);
  const client = useMemo(() => member && clientFor(member.key, pollMs, refresh), [member?.key]);
  useEffect(followForgetting, []);

  if (!welcome || !member || !client) {
    return (
      <Themed locale={navigator.language}>
        <main class="owner">
          {welcome && <SignIn welcome={welcome} hasLeft={hasLeft} onSignedIn={refresh} />}
          {!welcome && trouble && <Empty title={t("Graft is not available")}>{trouble.message}</Empty>}
        </main>
      </Themed>
    );
  }
  const end: Membership["end"] = async (op) => {
    await ask({ op }, member.key);
    setHasLeft(op === "leave");
    history.replaceState(null, "", location.pathname);
    dispatchEvent(new Event("hashchange"));
    await refresh();
    forget();
  };
  return (
    <MembershipContext.Provider value={{ member, welcome, refresh, end, ask: (request) => ask(request, member.key) }}>
      <Fragment key={member.key}>{children(client, member)}</Fragment>
    </MembershipContext.Provider>
  );
}

/** Asks who is signed in, until Graft answers, and again when a tab that shows the way in is returned to. */
function useWelcome(): Reply & { trouble?: Error; refresh(): Promise<void> } {
  const [known, setKnown] = useState<Reply & { trouble?: Error }>({});
  const refresh = async () => {
    try {
      const reply = await ask({ op: "welcome", language: navigator.language });
      if (reply.member) keepStorageFor(reply.member);
      else greet(reply.welcome?.messages);
      setKnown(reply);
    } catch (error) {
      setKnown((last) => ({ ...last, trouble: error as Error }));
    }
  };
  useEffect(() => void refresh(), []);
  useEffect(() => {
    if (known.member) return;
    const timer = known.trouble && setTimeout(refresh, retryMs);
    addEventListener("focus", refresh);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", refresh);
    };
  }, [known]);
  return { ...known, refresh };
}

/** One person's unsent notes must neither be shown to the next nor be saved as theirs. */
function keepStorageFor({ key }: Member): void {
  if (localStorage.getItem(storageKey) === key) return;
  for (const storage of [localStorage, sessionStorage]) storage.clear();
  localStorage.setItem(storageKey, key);
}
