import * as sdk from "@hermes/plugin-sdk";
import { host, PANES_AREA, type PluginContext, ROUTES_AREA, SIDEBAR_NAV_AREA } from "@hermes/plugin-sdk";
import { promptFor, sendChangesWith } from "../finding/change-request";
import { BOARD_PATH, BoardPage } from "./board-page";
import { ShownInChat } from "./chat-frame";
import { submitToChat } from "./offered-change";
import { Pane } from "./pane";
import { Profile } from "./profile";
import { Root } from "./root";
import { Store } from "./store";
import "./pane.css";

export default {
  id: "graft",
  name: "Graft",
  description: "Features inside the apps you use, and the changes that wait for your confirmation.",
  defaultEnabled: false,
  capabilities: ["preview.executeJavaScript"],
  register(ctx: PluginContext): void {
    const active = followProfile(ctx);
    followChat(ctx, active);
    sendChangesWith(async (request) => {
      if (!submitToChat(promptFor(request))) throw new Error("no chat took the request");
      return "sent";
    });
    const within = (Content: typeof Pane) => () => (
      <Root ctx={ctx} active={active}>
        <Content />
      </Root>
    );
    const placing = { placement: "right", width: "340px" };
    ctx.register({ id: "pane", area: PANES_AREA, title: "Graft", data: placing, render: within(Pane) });
    ctx.register({ id: "board", area: ROUTES_AREA, data: { path: BOARD_PATH }, render: within(BoardPage) });
    ctx.register({
      id: "nav",
      area: SIDEBAR_NAV_AREA,
      data: { path: BOARD_PATH, label: "Graft", codicon: "dashboard" },
    });
    // Naming an export that an older Hermes lacks would keep the whole plugin from loading.
    if (!sdk.TOOL_MEDIA_RENDERER_AREA) return;
    const render = (props: sdk.ToolMediaProps) => (
      <Root ctx={ctx} active={active}>
        <ShownInChat {...props} />
      </Root>
    );
    ctx.register({ id: "chat", area: sdk.TOOL_MEDIA_RENDERER_AREA, data: { tools: ["graft_show"], render } });
  },
};

type Active = Store<{ profile: Profile }>;

function followProfile(ctx: PluginContext): Active {
  const replace = () => {
    active.state.profile.close();
    active.set({ profile: new Profile(ctx, replace) });
  };
  const active: Active = new Store({ profile: new Profile(ctx, replace) });
  ctx.onDispose(host.state.profile.listen(replace));
  ctx.onDispose(() => {
    active.state.profile.browser.detach();
    active.state.profile.close();
  });
  return active;
}

function followChat(ctx: PluginContext, active: Active): void {
  const { focusedSessionId, focusedSessionProfile } = host.state;
  const leave = () => active.state.profile.browser.leave();
  let chat = focusedSessionId.get();
  ctx.onDispose(
    focusedSessionId.listen((next) => {
      // A new chat gets its id with its first message, and keeps its Browser.
      if (chat !== null) leave();
      chat = next;
    }),
  );
  if (focusedSessionProfile) ctx.onDispose(focusedSessionProfile.listen(leave));
  ctx.onDispose(
    host.onEvent("tool.complete", ({ payload }) => {
      if (/^(graft_(publish|propose)|tool_call)$/.test(payload?.name ?? "")) void active.state.profile.refresh();
    }),
  );
}
