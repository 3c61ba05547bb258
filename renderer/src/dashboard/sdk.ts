import { postBlocking } from "../session/client";

/** As much of the plugin interface of Hermes' web dashboard as the tab uses. */
interface Dashboard {
  __HERMES_PLUGIN_SDK__: {
    React: {
      createElement(type: "div", props: object): unknown;
      useEffect(effect: () => undefined | (() => void), inputs: unknown[]): void;
      useRef<T>(initial: T | null): { current: T | null };
    };
    /** Adds Hermes' own credentials, and leads to its sign-in when they have run out. */
    fetchJSON<T>(path: string, init?: RequestInit): Promise<T>;
    useI18n(): { locale: string };
  };
  __HERMES_PLUGINS__: { register(name: string, component: () => unknown): void };
  __HERMES_BASE_PATH__?: string;
  __HERMES_SESSION_TOKEN__?: string;
}

export const { __HERMES_PLUGIN_SDK__: sdk, __HERMES_PLUGINS__: plugins } = window as unknown as Dashboard;

/** Is to postBlocking what fetchJSON is to fetch. Behind a sign-in there is no token, and a cookie goes along instead. */
export function postToHermesBlocking<Reply>(path: string, body: object): Reply {
  const { __HERMES_BASE_PATH__: base = "", __HERMES_SESSION_TOKEN__: token } = window as unknown as Dashboard;
  const headers = { "Content-Type": "application/json", ...(token && { "X-Hermes-Session-Token": token }) };
  return postBlocking(base + path, headers, body);
}
