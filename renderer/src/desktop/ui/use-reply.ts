import { useEffect, useState } from "react";
import type { Op, Reply } from "../../generated/owner";
import { usePlugin } from "./root";

/** Asks once, when the component appears. */
export function useReply(op: Op, id?: string): Reply | undefined {
  const { profile } = usePlugin();
  const [reply, setReply] = useState<Reply>();
  useEffect(() => void profile.act({ op, id }).then(setReply), [profile, op, id]);
  return reply;
}
