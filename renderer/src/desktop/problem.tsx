export function Problem({ children }: { children: string }) {
  return (
    <p class="graft-alert pane-advice" data-tone="danger" dir="auto" role="alert">
      {children}
    </p>
  );
}
