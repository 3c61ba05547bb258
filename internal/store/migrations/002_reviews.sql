-- Times are Unix milliseconds.
CREATE TABLE reviews (
    serial     INTEGER PRIMARY KEY,
    id         TEXT    NOT NULL UNIQUE,
    account    TEXT    NOT NULL,
    proposer   TEXT    NOT NULL, -- page, agent or owner
    feature    TEXT    NOT NULL,
    revision   INTEGER NOT NULL,
    origin     TEXT    NOT NULL, -- the review that this one undoes or renews
    heading    TEXT    NOT NULL, -- JSON of what the owner is shown; never updated
    digest     TEXT    NOT NULL,
    expires_at INTEGER NOT NULL,
    confirmed_at INTEGER,
    starts_at  INTEGER,                   -- when the wait after confirming ends
    driven_at  INTEGER,                   -- when a process last worked on it
    held       INTEGER NOT NULL DEFAULT 0 -- its driver keeps the lock to the end
) STRICT;

CREATE INDEX reviews_by_origin ON reviews (origin);

CREATE TABLE review_items (
    review_id TEXT    NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    state     TEXT    NOT NULL CHECK (state IN ('pending', 'queued', 'applying', 'applied', 'failed',
                                                'needs_check', 'dismissed', 'rejected', 'expired', 'stale')),
    subject   TEXT    NOT NULL,
    words     TEXT    NOT NULL, -- folded text, for search
    plan      TEXT    NOT NULL, -- JSON; never updated
    result    TEXT    NOT NULL DEFAULT '{}', -- JSON
    PRIMARY KEY (review_id, position)
) STRICT;

CREATE INDEX review_items_by_state ON review_items (state, review_id);
CREATE INDEX review_items_by_subject ON review_items (subject, review_id);
