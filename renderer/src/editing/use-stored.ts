import { useCallback, useEffect, useRef, useState } from "preact/hooks";

/** State kept in the browser's storage, so that it survives a reload and is the same in every tab. */
export function useStored<T>(key: string, empty: T): [T, (change: (current: T) => T) => void] {
  const latest = useRef<{ key: string; value: T }>(null);
  const [, redraw] = useState({});
  if (latest.current?.key !== key) latest.current = { key, value: load(key, empty) };

  useEffect(() => {
    const follow = (event: StorageEvent) => {
      if (event.key !== key) return;
      latest.current = { key, value: load(key, empty) };
      redraw({});
    };
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, [key, empty]);

  const update = useCallback(
    (change: (current: T) => T) => {
      const shown = latest.current?.key === key ? latest.current : undefined;
      const value = change(shown ? shown.value : load(key, empty));
      if (shown) shown.value = value;
      save(key, value, empty);
      redraw({});
    },
    [key, empty],
  );
  return [latest.current.value, update];
}

export function load<T>(key: string, empty: T): T {
  try {
    return { ...empty, ...JSON.parse(localStorage.getItem(key) ?? "{}") };
  } catch {
    return empty;
  }
}

export function save<T>(key: string, value: T, empty: T): void {
  try {
    const text = JSON.stringify(value);
    if (text === JSON.stringify(empty)) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
  } catch {
    // Storage is full or switched off: the value lasts as long as the page.
  }
}
