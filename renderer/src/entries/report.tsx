import "../feature/report.css";

import { render } from "preact";
import { Feature } from "../feature";
import type { View } from "../generated/view";
import { type Messages, setLanguage } from "../i18n";
import { HeadingLevel } from "../parts";

interface Report {
  view: View;
  messages: Messages | null;
}

const { view, messages }: Report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const styles = new CSSStyleSheet();
styles.replaceSync(GRAFT_STYLES);
document.adoptedStyleSheets = [styles];
setLanguage(view.locale, messages ?? {});
render(
  <main>
    <HeadingLevel.Provider value={1}>
      <Feature view={view} />
    </HeadingLevel.Provider>
  </main>,
  document.body,
);
