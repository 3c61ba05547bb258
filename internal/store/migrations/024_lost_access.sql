-- When a member's token was last known to work, in Unix seconds. Their user existed then, whoever has its id now.
ALTER TABLE member_accounts ADD COLUMN worked_at INTEGER NOT NULL DEFAULT 0;
UPDATE member_accounts SET worked_at = (SELECT joined_at FROM members WHERE key = member);

-- The other apps and the sources whose data a review may have copied. It is withheld while its owner has lost any of them.
CREATE TABLE review_uses (
    review_id TEXT    NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    app       TEXT    NOT NULL,
    project   INTEGER NOT NULL, -- 0 stands for the app or the source itself
    lost      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (review_id, app, project)
) STRICT, WITHOUT ROWID;
