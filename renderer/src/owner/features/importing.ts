import type { Reply, Request } from "../../generated/owner";
import type { UnboundRef } from "../../generated/service";
import { t } from "../../i18n";
import { Refusal } from "../refusal";

/** Above any export, and below what Graft takes in one request. */
const maxImportBytes = 400_000;

/** A file, with the records chosen for it so far, by ref. */
export interface Import {
  document: string;
  bind?: Record<string, unknown>;
}

/** The title of what was saved, or the import with the refs that still need a record. */
export interface Outcome {
  title?: string;
  waiting?: Import & { unbound: UnboundRef[] };
}

/** Reads a file as UTF-8, or as the UTF-16 that PowerShell writes. */
export async function readImport(file: File): Promise<Import> {
  if (file.size > maxImportBytes) throw new Error(t("That file is too large to be an exported feature."));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  try {
    return { document: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    throw new Error(t("That file is not UTF-8 text. Export the feature again, or save the file as UTF-8."));
  }
}

export async function sendImport(call: (request: Request) => Promise<Reply>, file: Import): Promise<Outcome> {
  try {
    return { title: (await call({ op: "import", ...file })).feature?.title };
  } catch (error) {
    const unbound = error instanceof Refusal && error.reply.unbound;
    if (!unbound) throw error;
    return { waiting: { ...file, unbound } };
  }
}

/** Adds the choices of a form, which has a list for each ref whose values are positions among its choices. */
export function withChosen({ document, bind, unbound }: Required<Outcome>["waiting"], form: HTMLFormElement): Import {
  const picked = new FormData(form);
  const chosen = unbound.map(({ name, choices }) => [name, choices[Number(picked.get(name))]?.value]);
  return { document, bind: { ...bind, ...Object.fromEntries(chosen) } };
}
