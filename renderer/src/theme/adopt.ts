/** Gives a document or a shadow root every stylesheet that the bundle holds. */
export function adoptStyles(root: Document | ShadowRoot): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(GRAFT_STYLES);
  root.adoptedStyleSheets = [sheet];
}
