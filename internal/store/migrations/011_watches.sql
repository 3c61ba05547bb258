-- Every table here is kept by person, which is the account of their main app. Times are Unix seconds.

-- What a watch has seen and when it last ran.
CREATE TABLE watch_states (
    person     TEXT    NOT NULL,
    feature_id TEXT    NOT NULL REFERENCES features (id),
    watch      TEXT    NOT NULL,
    run        INTEGER NOT NULL, -- counts the runs, so that of two that began alike only one is recorded
    state      TEXT    NOT NULL, -- JSON
    PRIMARY KEY (person, feature_id, watch)
) STRICT;

CREATE TABLE muted_watches (
    person     TEXT NOT NULL,
    feature_id TEXT NOT NULL REFERENCES features (id),
    watch      TEXT NOT NULL,
    PRIMARY KEY (person, feature_id, watch)
) STRICT;

CREATE TABLE notices (
    id            INTEGER PRIMARY KEY AUTOINCREMENT, -- never used again, so that "newer than" holds after pruning
    person        TEXT    NOT NULL,
    feature_id    TEXT    NOT NULL, -- empty for an agent's proposal
    review_id     TEXT    NOT NULL,
    content       TEXT    NOT NULL, -- JSON; never updated
    projects      TEXT    NOT NULL, -- JSON list of the projects whose data it holds
    stored_at     INTEGER NOT NULL,
    seen          INTEGER NOT NULL DEFAULT 0,
    printed       INTEGER NOT NULL DEFAULT 0,
    snoozed_until INTEGER
) STRICT;

CREATE INDEX notices_by_person ON notices (person, seen, feature_id);

CREATE TABLE digests (
    notice_id INTEGER PRIMARY KEY REFERENCES notices (id) ON DELETE CASCADE,
    html      TEXT NOT NULL,
    markdown  TEXT NOT NULL
) STRICT;

CREATE TABLE quiet_hours (
    person TEXT PRIMARY KEY,
    starts TEXT NOT NULL, -- HH:MM in the person's zone
    ends   TEXT NOT NULL
) STRICT;
