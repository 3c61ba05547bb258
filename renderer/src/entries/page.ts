import type { Boot } from "../generated/page";
import { bootIn } from "../host/same-origin";
import { startBehindProxy, startUnderLease } from "../host/start";

/** Bound only when a controller injects the bundle. */
declare const GRAFT_BOOT: Boot | undefined;

const served = bootIn(document);
if (typeof GRAFT_BOOT === "object") startUnderLease(GRAFT_BOOT);
else if (served) startBehindProxy(served);
