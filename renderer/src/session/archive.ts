import type { Reply, ViewRequest } from "../generated/page";
import { t } from "../i18n";
import type { Client } from "./client";
import { saveBlob } from "./download";

type Streamed = Reply & { streamed?: { name: string; blob: Blob } };

/** Nothing is saved until the whole archive is here. */
export async function downloadArchive(client: Client, look: ViewRequest, widget: string): Promise<void> {
  const { streamed, archive }: Streamed = await client.call({ archive: { look, widget } });
  if (streamed) saveBlob(streamed.name, streamed.blob);
  if (!archive) return;
  const bytes = Uint8Array.from(atob(archive.data), (character) => character.charCodeAt(0));
  saveBlob(archive.name, new Blob([bytes], { type: "application/zip" }));
}

export function isArchive(response: Response): boolean {
  return response.headers.get("Content-Type") === "application/zip";
}

/** The record that ends every ZIP archive of Graft's begins so, and is this long. */
const END_SIGNATURE = "PK\x05\x06";
const END_BYTES = 22;
const MAX_REPLY_BYTES = 16_384;

/** Reads a streamed archive as a reply. One without its end was cut short, and may say why on its last line. */
export async function archiveIn(response: Response): Promise<Streamed> {
  const blob = await response.blob().catch(() => new Blob());
  if ((await blob.slice(-END_BYTES, 4 - END_BYTES).text()) === END_SIGNATURE) {
    const name = response.headers.get("Content-Disposition")?.replace(/^.*?''/, "") ?? "files.zip";
    return { streamed: { name: decodeURIComponent(name), blob } };
  }
  const lastLine = (await blob.slice(-MAX_REPLY_BYTES).text()).split("\n").at(-1) ?? "";
  const cutShort = { error: t("The download was cut short, so nothing was saved. Try again.") };
  try {
    return { ...cutShort, ...(JSON.parse(lastLine) as Reply) };
  } catch {
    return cutShort;
  }
}
