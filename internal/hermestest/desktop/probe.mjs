// The board's sandbox keeps a test out, as it should. This script, added to its document, reads and clicks for one.

function answerProbes() {
  addEventListener("message", ({ data: { probe, click, tell }, ports: [port] }) => {
    if (!port) return;
    if (tell) parent.postMessage(tell, "*");
    const root = document.querySelector("div")?.shadowRoot;
    const found = [...(root?.querySelectorAll(probe) ?? [])];
    if (click) found[0]?.click();
    port.postMessage(found.map((element) => element.textContent).join("|"));
  });
}

export const probe = `<script>(${answerProbes})()</script>`;

/** Gives the text of what a selector finds in the board. Options: click the first, or tell the pane a message. */
export function inBoard(selector, options) {
  const { port1, port2 } = new MessageChannel();
  document.querySelector("iframe").contentWindow.postMessage({ probe: selector, ...options }, "*", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, 1000, "");
  });
}
