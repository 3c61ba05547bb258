import type { AllRows } from "../feature";
import type { ViewRequest, Reply } from "../generated/page";
import type { View } from "../generated/view";
import type { Client } from "./client";

/** Lets a printout ask for every row of the look that is on screen. adapt fits a view to the page around it. */
export function allRowsOf(client: Client, look: ViewRequest, adapt: (view: View) => View): AllRows {
  const { blocking } = client;
  const request = { looks: [{ ...look, all_rows: true }] };
  const viewIn = ({ error, sights }: Reply) => {
    if (!sights?.[0]?.view) throw new Error(error ?? sights?.[0]?.error);
    return adapt(sights[0].view);
  };
  return {
    ask: async () => viewIn(await client.call(request)),
    askBlocking: blocking && (() => viewIn(blocking(request))),
  };
}
