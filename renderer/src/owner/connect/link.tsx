import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ConnectableApp } from "../../generated/owner";
import { t } from "../../i18n";
import { useOwner } from "../context";

/** The apps that this pane can connect. Only that of one person's server has any. */
export const Connectable = createContext<ConnectableApp[]>([]);

/** Leads to the page that connects an app, while there is one to connect. Otherwise it draws its children. */
export function ConnectLink({ children }: { children?: ComponentChildren }) {
  const { connections } = useOwner().overview;
  const isConnected = (app: ConnectableApp) =>
    connections.some(({ name, connected }) => connected && name === app.name);
  const [app, ...others] = useContext(Connectable).filter((each) => !isConnected(each));
  if (!app) return <>{children}</>;
  return (
    <a class="owner-connect" href="#connect">
      {others.length > 0 ? t("Connect your account") : t("Connect {app}…", { app: app.title })}
    </a>
  );
}
