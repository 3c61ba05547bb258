import type { ComponentType } from "preact";
import type { WidgetProps } from "./props";
import { Table } from "./table";

/** A drawing needs its body. A view that was cut to some of its rows has none, and lists those rows instead. */
export function drawn<Body>(Drawing: ComponentType<WidgetProps<Body>>): ComponentType<WidgetProps<Body>> {
  return (props) => {
    const { body, fields, total } = props.widget;
    if (body) return <Drawing {...props} />;
    return <Table {...props} widget={{ ...props.widget, body: { columns: fields.length, lines: total } }} />;
  };
}
