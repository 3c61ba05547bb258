import { useState } from "preact/hooks";
import { messageOf } from "../errors";
import type { Entry } from "../generated/page";
import { plural, t } from "../i18n";
import { Link, LinkButton } from "../parts";
import { type Client, Notice } from "../session";

/** More notices than this are folded away. */
const MOST_UNFOLDED = 3;

/** What a feature's count stands for, above the feature. Only the notices that are listed are marked as seen. */
export function News({ client, entry: { unseen = 0, news = [] } }: { client: Client; entry: Entry }) {
  const [failure, setFailure] = useState<string | undefined>(undefined);
  if (news.length === 0) return null;
  const markSeen = async () => {
    try {
      await client.call({ seen: news.map(({ id }) => id) });
      setFailure(undefined);
      await client.follower.locate(false);
    } catch (refusal) {
      setFailure(messageOf(refusal));
    }
  };
  return (
    <Notice>
      <div class="graft-alert graft-aside graft-news graft-on-screen" data-tone="info">
        <details open={unseen <= MOST_UNFOLDED}>
          <summary>{plural(unseen, "{n} new notice", "{n} new notices")}</summary>
          <ul>
            {news.map(({ id, title, text, url }) => (
              <li key={id}>
                <bdi>{title}</bdi>:{" "}
                <Link href={url}>
                  <bdi>{text}</bdi>
                </Link>
              </li>
            ))}
            {unseen > news.length && <li>{plural(unseen - news.length, "and {n} more", "and {n} more")}</li>}
          </ul>
        </details>
        <LinkButton onClick={markSeen}>{t("Mark as seen")}</LinkButton>
        {failure && <p role="alert">{t("Not saved: {reason}", { reason: failure })}</p>}
      </div>
    </Notice>
  );
}
