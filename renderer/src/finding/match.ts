export interface Findable {
  title: string;
  description?: string;
  /** Its group's name, as it is shown. */
  group?: string;
}

/** Keeps what has every typed word, whatever the case and accents. Matches in a title come first, and its start before all. */
export function matching<T extends Findable>(items: T[], typed: string): T[] {
  const words = fold(typed).split(/\s+/).filter(Boolean);
  const hasAll = (text: string) => words.every((word) => text.includes(word));
  const rank = ({ title, group = "", description = "" }: T) => {
    const name = fold(title);
    const tests = [name.startsWith(words.join(" ")), hasAll(name), hasAll(fold(`${title} ${group} ${description}`))];
    return tests.indexOf(true);
  };
  return items.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b));
}

function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
