import { render } from "preact";
import { App } from "../owner/app";
import { OwnerClient } from "../owner/client";
import { admitLink, post, postAndBlock } from "../owner/http";
import { allSections, fragmentOf, routeOf } from "../owner/route";
import { adoptStyles } from "../theme/adopt";
import "../owner/document.css";

const pollMs = 1500;
const client = new OwnerClient(post, pollMs, postAndBlock);

async function draw(): Promise<void> {
  await admitLink();
  render(
    <App
      client={client}
      sections={allSections}
      route={routeOf(location.hash)}
      onRoute={(route) => location.assign(fragmentOf(route))}
      paneLink={`${location.origin}/`}
      onStatus={(waiting, locale) => {
        document.title = waiting > 0 ? `(${waiting}) Graft` : "Graft";
        document.documentElement.lang = locale;
      }}
    />,
    document.body,
  );
}

adoptStyles(document);
addEventListener("hashchange", draw);
void draw();
