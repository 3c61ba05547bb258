/** Starts the key of everything that Graft keeps in the browser for a viewer. The app's own keys are left alone. */
const PREFIX = "graft:";
const CHANNEL = "graft:forget";

/** Deletes the choices, searches and drafts that Graft keeps at this origin, in every tab: all, or one account's. */
export function forget(account = ""): void {
  forgetHere(account);
  const others = new BroadcastChannel(CHANNEL);
  others.postMessage(account);
  others.close();
}

/** Each tab has a storage that no other can empty. This one does so when told, until the function returned is called. */
export function followForgetting(): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = ({ data }: MessageEvent<string>) => forgetHere(data);
  return () => channel.close();
}

function forgetHere(account: string): void {
  const part = account && `:${account}:`;
  try {
    for (const storage of [localStorage, sessionStorage]) {
      const keys = Object.keys(storage).filter((key) => key.startsWith(PREFIX) && key.includes(part));
      for (const key of keys) storage.removeItem(key);
    }
  } catch {
    // Storage is switched off, so nothing was kept.
  }
}
