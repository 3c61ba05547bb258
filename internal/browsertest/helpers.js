// Every page under test gets these. A selector is matched within the document and within each shadow root;
// "a >>> b" finds b anywhere below a, across shadow roots.
(() => {
  const within = (root, selector) => {
    const hosts = [root, ...root.querySelectorAll("*")].filter((element) => element.shadowRoot);
    return [...root.querySelectorAll(selector), ...hosts.flatMap((host) => within(host.shadowRoot, selector))];
  };
  const children = (node) => node.shadowRoot?.childNodes ?? node.childNodes;
  const visible = (element) => element.checkVisibility({ visibilityProperty: true });
  const rawText = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility === "hidden") return "";
    const inner = [...children(node)].map(rawText).join("");
    return display === "inline" ? inner : ` ${inner} `;
  };
  window.deepAll = (selector) =>
    selector.split(">>>").reduce((roots, step) => [...new Set(roots.flatMap((root) => within(root, step)))], [document]);
  window.deep = (selector) => window.deepAll(selector)[0] ?? null;
  window.textOf = (element) => rawText(element).replace(/\s+/g, " ").trim();
  window.shownAll = (selector, text = "") =>
    window.deepAll(selector).filter((element) => visible(element) && (!text || window.textOf(element).includes(text)));
  window.focused = () => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  };
})();
