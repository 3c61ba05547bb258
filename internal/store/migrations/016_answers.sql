-- The answer to a card. Its key is what makes it the only one, however many windows or processes send one.
CREATE TABLE answers (
    member     TEXT    NOT NULL DEFAULT '',
    feature_id TEXT    NOT NULL,
    revision   INTEGER NOT NULL, -- the one that was answered
    latest     INTEGER NOT NULL, -- the feature's newest revision at that time
    id         TEXT    NOT NULL, -- the sender's own, by which it knows whether this is its answer
    content    TEXT    NOT NULL, -- JSON
    due_at     INTEGER NOT NULL, -- Unix milliseconds until which it can be cancelled; 0 once it is final
    delivery   TEXT    NOT NULL, -- of its message to the chat
    review_id  TEXT    NOT NULL DEFAULT '',
    trouble    TEXT    NOT NULL DEFAULT 'null', -- JSON: why its review could not be opened
    PRIMARY KEY (member, feature_id, revision),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id) ON DELETE CASCADE
) STRICT;
