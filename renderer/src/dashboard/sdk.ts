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
}

export const { __HERMES_PLUGIN_SDK__: sdk, __HERMES_PLUGINS__: plugins } = window as unknown as Dashboard;
