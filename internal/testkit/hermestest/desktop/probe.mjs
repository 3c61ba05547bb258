// The board's sandbox keeps a test out, as it should. This script, added to its document, reads and clicks for one.

function answerProbes() {
  addEventListener(
    "message",
    ({ data: { probe, click, focus, tell, style, property = "textContent" }, ports: [port] }) => {
      if (!port) return;
      if (tell) parent.postMessage(tell, "*");
      const root = document.querySelector("div")?.shadowRoot;
      const found = [...(root?.querySelectorAll(probe) ?? [])];
      if (click) found[0]?.click();
      if (focus) found[0]?.focus();
      const read = (element) => (style ? getComputedStyle(element)[style] : element[property]);
      port.postMessage(found.map(read).join("|"));
    },
  );
}

export const probe = `<script>(${answerProbes})()</script>`;

/**
 * Gives the text, or else a style or a property, of what a selector finds in the board.
 * The other options act first: click, focus, and tell (the pane a message).
 */
export function inBoard(selector, options) {
  const { port1, port2 } = new MessageChannel();
  document.querySelector("iframe").contentWindow.postMessage({ probe: selector, ...options }, "*", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, 1000, "");
  });
}
