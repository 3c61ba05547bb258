import type { ComponentProps } from "preact";
import { Icon } from "./icon";

type Props = Omit<ComponentProps<"button">, "class"> & { class?: string };

/** Unlike the browser's own, these buttons send no form unless they are given the type submit. */
function buttonWith(classes: string) {
  return ({ class: more, ...rest }: Props) => (
    <button type="button" class={more ? `${classes} ${more}` : classes} {...rest} />
  );
}

export const Button = buttonWith("graft-button");
export const PrimaryButton = buttonWith("graft-button graft-primary");
export const LinkButton = buttonWith("graft-link-button");
export const PlainButton = buttonWith("graft-plain");
export const ToolButton = buttonWith("graft-tool");

/** A tool that shows only an icon. Its label is for the tooltip and for screen readers. */
export function IconButton({
  icon,
  label,
  ...rest
}: Props & { icon: ComponentProps<typeof Icon>["name"]; label: string }) {
  return (
    <ToolButton aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </ToolButton>
  );
}
