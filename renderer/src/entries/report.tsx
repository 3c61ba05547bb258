import "../feature/report.css";

import { render } from "preact";
import { Feature } from "../feature";
import { isDrawn } from "../feature/layout";
import type { View, Widget } from "../generated/view";
import type { TableBody } from "../generated/widget";
import { type Messages, setLanguage } from "../i18n";
import { HeadingLevel } from "../parts";

interface Report {
  view: View;
  messages: Messages | null;
}

/** A report has no board to decorate, so a widget that belongs on cards shows its rows. */
function standalone(widget: Widget): Widget {
  const body: TableBody = { columns: widget.fields.length, lines: widget.total };
  return isDrawn(widget) ? widget : { ...widget, type: "table", title: widget.title ?? widget.id, body };
}

const { view, messages }: Report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const styles = new CSSStyleSheet();
styles.replaceSync(GRAFT_STYLES);
document.adoptedStyleSheets = [styles];
setLanguage(view.locale, messages ?? {});
render(
  <main>
    <HeadingLevel.Provider value={1}>
      <Feature view={{ ...view, widgets: view.widgets.map(standalone) }} />
    </HeadingLevel.Provider>
  </main>,
  document.body,
);
