-- A change keeps one identity in every review that proposes it again or undoes it.
ALTER TABLE review_items ADD COLUMN change_id TEXT    NOT NULL DEFAULT ''; -- the review and position where it was first proposed
ALTER TABLE review_items ADD COLUMN depth     INTEGER NOT NULL DEFAULT 0;  -- 0 for the change, 1 for its undo, 2 for the undo of that

UPDATE review_items SET change_id = review_id || '/' || position;

-- The item that each item came from.
CREATE TEMP TABLE sources (item TEXT PRIMARY KEY, source TEXT NOT NULL, undoes INTEGER NOT NULL);

INSERT INTO sources
SELECT change_id, origin || '/' || coalesce(plan ->> 'source', 0), heading ->> 'undoes' IS NOT NULL
FROM review_items JOIN reviews ON id = review_id WHERE origin != '';

-- After a feature was revised, its page proposed unsent changes again as a review with no origin.
INSERT INTO sources
SELECT item, source, false FROM (
    SELECT new.change_id AS item, old.change_id AS source, max(earlier.serial)
    FROM review_items AS new
    JOIN reviews AS later ON later.id = new.review_id AND later.proposer = 'page' AND later.origin = ''
    JOIN review_items AS old ON old.subject = new.subject AND old.state IN ('expired', 'stale', 'failed')
        AND old.plan -> '$.order.change' = new.plan -> '$.order.change'
    JOIN reviews AS earlier ON earlier.id = old.review_id AND earlier.account = later.account
        AND earlier.feature = later.feature AND earlier.revision < later.revision
    WHERE NOT EXISTS (SELECT 1 FROM reviews WHERE heading ->> 'renews' = earlier.id AND origin = earlier.id AND serial < later.serial)
    GROUP BY new.change_id);

WITH RECURSIVE ancestors (item, ancestor, undos) AS (
    SELECT item, source, undoes FROM sources
    UNION ALL
    SELECT ancestors.item, source, undos + undoes FROM ancestors JOIN sources ON sources.item = ancestor)
UPDATE review_items SET change_id = ancestor, depth = undos
FROM ancestors WHERE item = change_id AND ancestor NOT IN (SELECT item FROM sources);

DROP TABLE sources;
CREATE INDEX review_items_by_change ON review_items (change_id);

-- A change could be waiting although another review had made it, or was about to.
UPDATE review_items AS waiting
SET state = 'stale', result = json_object('outcome', json_object('text', reason, 'template', reason))
FROM (SELECT 'An earlier review already holds this change. Nothing was sent.' AS reason)
WHERE state IN ('pending', 'queued') AND EXISTS (
    SELECT 1 FROM review_items AS other WHERE other.change_id = waiting.change_id AND other.depth = waiting.depth
        AND (other.state IN ('applying', 'applied', 'needs_check') OR other.state IN ('pending', 'queued') AND other.rowid < waiting.rowid));

UPDATE review_items SET result = json_set(result, '$.dropped', json('true'))
WHERE result ->> '$.outcome.template' = 'Left out when the review was confirmed.';
UPDATE review_items SET result = json_set(result, '$.stopped', json('true'))
WHERE result ->> '$.outcome.template' = 'Stopped before it was sent.';

DROP INDEX reviews_by_origin;
ALTER TABLE reviews DROP COLUMN origin;
-- History is searched in the reader's language, so no stored text can serve.
ALTER TABLE review_items DROP COLUMN words;
