// The page of internal/testkit/viewtest: one feature in a shadow root, answered by the engine with no app behind it.
import "../answer/install";
import "./harness.css";

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Backend, EditingProvider, type Proposal } from "../editing";
import { Feature } from "../feature";
import { createFormat } from "../format";
import type { Draft } from "../generated/service";
import type { View, Viewer } from "../generated/view";
import { HeadingLevel } from "../parts";

async function post<T>(path: string, body: unknown): Promise<T> {
  const reply = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

const proposals: Proposal[] = [];
const backend: Omit<Backend, "selectable"> = {
  revision: () => 1,
  choices: (_, param) => post("/choices", param),
  async propose(intents) {
    const proposal = {
      id: `review-${proposals.length}`,
      state: "pending",
      items: await post<Proposal["items"]>("/propose", intents),
    };
    proposals.push(proposal);
    return proposal;
  },
  follow: async (ids) => proposals.filter(({ id }) => ids.includes(id)),
  renew: () => Promise.reject(new Error("nothing expires here")),
  changed: () => {},
};

function Harness() {
  const [viewer, setViewer] = useState<Viewer>({});
  const [draft, setDraft] = useState<Draft>();
  const [{ view, answered }, setAnswer] = useState<{ view?: View; answered?: Draft }>({});
  const [refreshes, setRefreshes] = useState(0);
  Object.assign(window, { refresh: () => setRefreshes(refreshes + 1) });
  useEffect(() => {
    let current = true;
    post<View>("/view", { viewer, draft }).then((view) => current && setAnswer({ view, answered: draft }));
    return () => {
      current = false;
    };
  }, [viewer, draft, refreshes]);
  if (!view) return null;
  return (
    <EditingProvider
      backend={{ ...backend, selectable: (widget) => post("/select", { widget, viewer }) }}
      storageKey="harness"
      viewer={viewer}
      widgets={view.widgets}
      channel={{ ask: setDraft, answered, shown: view.draft }}
    >
      <HeadingLevel.Provider value={1}>
        <Feature
          view={view}
          viewer={viewer}
          onViewer={setViewer}
          onDownload={(id) => Object.assign(window, { downloaded: id })}
        />
      </HeadingLevel.Provider>
    </EditingProvider>
  );
}

Object.assign(window, { createFormat });
const root = document.body.appendChild(document.createElement("main")).attachShadow({ mode: "open" });
const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/harness.css" });
styles.addEventListener("load", () => render(<Harness />, root.appendChild(document.createElement("div"))));
root.append(styles);
