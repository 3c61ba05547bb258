CREATE TABLE features (
    id       TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,
    position INTEGER NOT NULL,
    hidden   INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE revisions (
    feature_id TEXT    NOT NULL REFERENCES features (id),
    revision   INTEGER NOT NULL,
    spec       TEXT    NOT NULL, -- the blueprint's JSON
    site       TEXT    NOT NULL, -- the installation whose ids its refs hold
    note       TEXT    NOT NULL,
    saved_at   INTEGER NOT NULL, -- Unix seconds
    PRIMARY KEY (feature_id, revision)
) STRICT;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
