// The board's sandbox keeps a test out, as it should. This script, added to its document, reads and clicks for one.

function answerProbes() {
  addEventListener("message", ({ data: { probe, click, tell, style }, ports: [port] }) => {
    if (!port) return;
    if (tell) parent.postMessage(tell, "*");
    const root = document.querySelector("div")?.shadowRoot;
    const found = [...(root?.querySelectorAll(probe) ?? [])];
    if (click) found[0]?.click();
    const read = (element) => (style ? getComputedStyle(element)[style] : element.textContent);
    port.postMessage(found.map(read).join("|"));
  });
}

export const probe = `<script>(${answerProbes})()</script>`;

/** Gives the text of what a selector finds in the board. Options: click, tell (the pane a message), style (to read). */
export function inBoard(selector, options) {
  const { port1, port2 } = new MessageChannel();
  document.querySelector("iframe").contentWindow.postMessage({ probe: selector, ...options }, "*", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, 1000, "");
  });
}
