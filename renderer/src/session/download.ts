import type { File, ViewRequest } from "../generated/page";
import type { Client } from "./client";

/** Long enough for the browser to have started saving. */
const KEEP_MS = 60_000;

/** Saves every row of a widget as a CSV file. */
export async function downloadCSV(client: Client, request: ViewRequest, widget: string): Promise<void> {
  const { file } = await client.call({ csv: { look: request, widget } });
  if (file) saveFile(file, "text/csv");
}

/** Hands a file to the browser's downloads. */
export function saveFile(file: File, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([file.text], { type }));
  link.download = file.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}
