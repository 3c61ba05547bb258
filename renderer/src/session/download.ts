import type { AllRows } from "../feature";
import type { File, Reply, ViewRequest } from "../generated/page";
import type { View } from "../generated/view";
import type { Client } from "./client";

/** Long enough for the browser to have started saving. */
const KEEP_MS = 60_000;

/** Saves every row of a widget as a CSV file. */
export async function downloadCSV(client: Client, request: ViewRequest, widget: string): Promise<void> {
  const { file } = await client.call({ csv: { look: request, widget } });
  if (file) saveFile(file, "text/csv");
}

let saver = download;

/** Hands a file to the browser's downloads, or to what stands in for them. */
export function saveFile(file: File, type: string): void {
  saver(file, type);
}

/** For a frame that may not download. */
export function saveFilesWith(other: typeof saver): void {
  saver = other;
}

function download(file: File, type: string): void {
  saveBlob(file.name, new Blob([file.text], { type }));
}

/** Saves bytes through the browser's own downloads. */
export function saveBlob(name: string, blob: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_MS);
}

/** Lets a printout ask for every row of the view that is on screen. adapt fits a view to the page around it. */
export function allRowsOf(client: Client, shown: ViewRequest, adapt: (view: View) => View): AllRows {
  const { blocking } = client;
  const request = { looks: [{ ...shown, all_rows: true }] };
  const viewIn = ({ error, sights: results }: Reply) => {
    if (!results?.[0]?.view) throw new Error(error ?? results?.[0]?.error);
    return adapt(results[0].view);
  };
  return {
    ask: async () => viewIn(await client.call(request)),
    askBlocking: blocking && (() => viewIn(blocking(request))),
  };
}
