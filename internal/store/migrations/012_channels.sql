-- Where a person's notices are sent. Times are Unix seconds.
CREATE TABLE channels (
    id       INTEGER PRIMARY KEY AUTOINCREMENT, -- never used again, so that a send in progress cannot mark another channel
    person   TEXT NOT NULL,                     -- empty if it was added before any account was
    name     TEXT NOT NULL COLLATE NOCASE,
    kind     TEXT NOT NULL,
    target   TEXT NOT NULL,
    settings TEXT NOT NULL, -- JSON: those that are no secret
    sealed   BLOB NOT NULL, -- all the settings, encrypted with a key that is not in the database
    features TEXT NOT NULL, -- JSON: those whose notices it takes, or none for all
    sent_at  INTEGER,
    failure  TEXT NOT NULL DEFAULT 'null', -- JSON: why its last test failed
    UNIQUE (person, name)
) STRICT;

-- The notices that a channel has yet to take.
CREATE TABLE outbox (
    channel_id INTEGER NOT NULL REFERENCES channels (id) ON DELETE CASCADE,
    notice_id  INTEGER NOT NULL REFERENCES notices (id) ON DELETE CASCADE,
    failures   INTEGER NOT NULL DEFAULT 0,
    retry_at   INTEGER NOT NULL DEFAULT 0,
    failure    TEXT    NOT NULL DEFAULT 'null', -- JSON: why the last try failed
    PRIMARY KEY (channel_id, notice_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX outbox_by_notice ON outbox (notice_id);
