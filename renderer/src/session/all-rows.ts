import type { AllRows } from "../feature";
import type { Reply, ViewRequest } from "../generated/page";
import type { View } from "../generated/view";
import type { Client } from "./client";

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
