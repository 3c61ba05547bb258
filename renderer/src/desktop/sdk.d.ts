/** What the plugin uses of Hermes Desktop's SDK. Optional members are missing in Hermes 0.20. */
declare module "@hermes/plugin-sdk" {
  import type { ComponentChildren, FunctionComponent } from "preact";
  import type { ComponentProps } from "react";

  export interface Atom<T> {
    get(): T;
    listen(listener: (value: T) => void): () => void;
  }

  export interface PluginContext {
    register(contribution: {
      id: string;
      area: string;
      title?: string;
      data: object;
      render?: () => ComponentChildren;
    }): void;
    rest<T>(path: string, options: { method: "GET" | "POST"; body?: object; timeoutMs: number }): Promise<T>;
    onDispose(cleanUp: () => void): void;
    os: { openExternal(url: string): Promise<boolean> };
    storage: { get<T>(key: string, fallback: T): T; set(key: string, value: unknown): void };
    preview?: Preview;
  }

  export interface Preview {
    isAvailable(): boolean;
    executeJavaScript(code: string): Promise<unknown>;
  }

  export const host: {
    state: { profile: Atom<string>; focusedSessionId: Atom<string | null>; focusedSessionProfile?: Atom<string> };
    composer?: { submit(session: string | null, text: string): boolean };
    navigate(path: string): void;
    revealPane?(id: string): void;
    onEvent(type: string, listener: (event: { payload?: { name?: string } }) => void): () => void;
  };

  /** What Hermes gives a plugin that draws a file of its own tool's, where the agent's reply names it in a MEDIA line. */
  export interface ToolMediaProps {
    file: { path: string };
    result: unknown;
    sessionId: string | null;
    /** What Hermes would draw itself. */
    fallback: ComponentChildren;
  }

  export const TOOL_MEDIA_RENDERER_AREA: string | undefined;
  export const useTheme: (() => { themeName: string; resolvedMode: string }) | undefined;
  export const PANES_AREA: string;
  export const ROUTES_AREA: string;
  export const SIDEBAR_NAV_AREA: string;
  export function useI18n(): { locale: string };

  export const Button: FunctionComponent<ComponentProps<"button"> & { variant?: "default" | "secondary"; size: "xs" }>;
  export const Textarea: FunctionComponent<ComponentProps<"textarea">>;
  export function SegmentedControl<T extends string>(props: {
    options: ReadonlyArray<{ id: T; label: string }>;
    value: T;
    onChange(id: T): void;
  }): ComponentChildren;
}
