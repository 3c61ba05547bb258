import type { AnswerBackend } from "../answer/answering";
import type { Client } from "./client";
import type { Followed } from "./followed";

/** Lets a card's answer reach Graft. */
export function answerBackendFor(client: Client, followed: Followed): AnswerBackend {
  const refresh = () => client.follower.change(followed, {});
  return {
    revision: () => followed.shown.revision ?? 0,
    refresh,
    async caughtUp() {
      if (followed.shown.trouble) refresh();
      await followed.answered();
      const { view, error, trouble } = followed.shown;
      if (!view || trouble) throw new Error(trouble ?? error);
      return view;
    },
    async step(revision, request, view) {
      const { feature, page, viewer } = followed.request;
      try {
        const look = { feature, page, viewer, revision, unsaved: view?.card?.entries };
        return (await client.call({ answer: { ...request, look } })).answer ?? {};
      } finally {
        refresh();
        await followed.answered();
      }
    },
  };
}
