/** A sandboxed frame cannot open a window, so each link that is clicked in it goes to open instead. */
export function onLinkClick(open: (link: string) => void): void {
  addEventListener("click", (event) => {
    const anchor = event.composedPath().find((target) => target instanceof Element && target.localName === "a") as
      | Element
      | undefined;
    const link = anchor?.getAttribute("href");
    if (!link || anchor?.hasAttribute("download")) return;
    event.preventDefault();
    open(link);
  });
}
