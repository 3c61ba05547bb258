const PATHS = {
  back: "M10 3L5 8l5 5",
  next: "M6 3l5 5-5 5",
  first: "M12 3L7 8l5 5M4 3v10",
  last: "M4 3l5 5-5 5M12 3v10",
  down: "M3 6l5 5 5-5",
  up: "M3 10l5-5 5 5",
  close: "M4 4l8 8M12 4l-8 8",
  edit: "M2.5 13.5l.8-3.3L11 2.5 13.5 5l-7.7 7.7zM9.5 4L12 6.5",
  more: "M3 7.5v1M8 7.5v1M13 7.5v1",
  grip: "M6 3.5v.5M6 7.75v.5M6 12v.5M10 3.5v.5M10 7.75v.5M10 12v.5",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  done: "M3 8.5l3.5 3.5L13 4.5",
  star: "M8 1.6l2 4.1 4.5.6-3.3 3.2.8 4.5L8 11.9 4 14l.8-4.5L1.5 6.3 6 5.7z",
  print: "M4.5 5.5v-3h7v3M4.5 11.5h-2v-6h11v6h-2M4.5 9.5h7v4h-7z",
};

/** A decoration beside a label. Those that point along the line of text turn round with it. */
export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="graft-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
