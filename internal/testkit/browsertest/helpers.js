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
  // Swallows the next click if the element has moved from under it. The function returned ends that, and says if it had.
  window.guardClick = (element) => {
    const guarding = new AbortController();
    let missed = false;
    const guard = (event) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const beside = event.x < left - 1 || event.x > right + 1 || event.y < top - 1 || event.y > bottom + 1;
      missed ||= beside && (event.type === "pointerdown" || (event.type === "pointerup" && element.isConnected));
      if (!missed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
      addEventListener(type, guard, { capture: true, signal: guarding.signal });
    return () => {
      guarding.abort();
      return missed;
    };
  };
  window.focused = () => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  };
})();
