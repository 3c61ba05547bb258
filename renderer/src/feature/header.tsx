import type { ComponentChildren } from "preact";
import { useFormat } from "../format";
import type { View } from "../generated/view";
import { t } from "../i18n";
import { Heading, Icon } from "../parts";
import { printAllRows } from "./printout";

interface Props {
  view: View;
  heading: boolean;
  readOnly: boolean;
  children: ComponentChildren;
}

export function Header({ view, heading, readOnly, children }: Props) {
  const description = view.description && (
    <p class="graft-description" dir="auto">
      {view.description}
    </p>
  );
  return (
    <div class="graft-header">
      <div class={heading ? "graft-title-line graft-ruled" : "graft-title-line"}>
        {heading ? <Heading class="graft-title">{view.title}</Heading> : description}
        <div class="graft-header-tools">
          <Age view={view} exact={readOnly} />
          {children}
          <button type="button" class="graft-tool" aria-label={t("Print")} title={t("Print")} onClick={printAllRows}>
            <Icon name="print" />
          </button>
        </div>
      </div>
      {heading && description}
    </div>
  );
}

/** How old the oldest part of the data is. On paper and in a report, "two minutes ago" would soon be untrue. */
function Age({ view: { as_of, stale }, exact }: { view: View; exact: boolean }) {
  const format = useFormat();
  if (!as_of) return null;
  const dated = t("Data as of {time}", { time: format.dateTime(as_of) });
  return (
    <time class="graft-age" data-tone={stale ? "warning" : undefined} dateTime={as_of} title={dated}>
      <span class="graft-on-screen">{exact ? dated : t("Updated {age}", { age: format.age(as_of) })}</span>
      <span class="graft-on-paper">{dated}</span>
    </time>
  );
}
