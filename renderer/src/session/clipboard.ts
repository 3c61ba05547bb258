/** Says whether the text was copied. The clipboard is asked during the click, as Safari insists. A page on plain HTTP has none. */
export async function copied(text: Promise<string>): Promise<boolean> {
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    return true;
  } catch {
    return false;
  }
}
