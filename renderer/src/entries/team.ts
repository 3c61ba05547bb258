import type { Boot, Welcome } from "../generated/page";
import { takeBookmark } from "../host/bookmark";
import { forget } from "../host/forget";
import { invite } from "../host/invitation";

// A team's proxy adds this to every page that shows someone as logged in. If Graft does not answer, the page stays as the app made it.
const tag = document.currentScript as HTMLScriptElement;
const welcomeAddress = new URL("welcome", tag.src);
tag.remove();

async function start(): Promise<void> {
  welcomeAddress.searchParams.set("language", document.documentElement.lang);
  const headers = { "X-Requested-With": "XMLHttpRequest" };
  const response = await fetch(welcomeAddress, { method: "POST", headers, redirect: "error" });
  const { boot, script, invitation }: Welcome = await response.json();
  if (boot && script) loadRenderer(boot, script);
  if (invitation) {
    forget();
    invite(invitation, takeBookmark());
  }
}

function loadRenderer(boot: Boot, source: string): void {
  const renderer = document.createElement("script");
  renderer.src = source;
  renderer.dataset.graft = JSON.stringify(boot);
  document.head.append(renderer);
}

// The app saves a session as its page ends. Asked about the login before then, it would save it twice at once.
function startQuietly(): void {
  start().catch(() => undefined);
}
if (document.readyState === "loading") document.addEventListener("readystatechange", startQuietly, { once: true });
else startQuietly();
