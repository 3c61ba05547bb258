-- A team's members, and the key by which all that is theirs is kept. Times are Unix seconds.
--
-- A column named "member" holds a member's key, or '' in one-person mode. A column named "person" holds a member's key too,
-- or the account in one-person mode. member_rows.go finds a member's rows by those two names.

CREATE TABLE members (
    key           TEXT    PRIMARY KEY, -- random, and never used again
    user_id       INTEGER UNIQUE,      -- the app's; NULL once the app has given it to someone else
    login         TEXT    NOT NULL,
    name          TEXT    NOT NULL,
    administrator INTEGER NOT NULL,
    token         BLOB    NOT NULL,    -- encrypted with a key that is not in the database
    suspended     INTEGER NOT NULL,    -- the token did not work when it was last checked
    joined_at     INTEGER NOT NULL
) STRICT;

-- The team's addresses, in one row.
CREATE TABLE team (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    app        TEXT NOT NULL, -- the one that the members' tokens were given for
    public_app TEXT NOT NULL,
    pane       TEXT NOT NULL
) STRICT;

-- The browsers that are signed in to the team's pane.
CREATE TABLE sessions (
    hash    TEXT    PRIMARY KEY, -- of the cookie, which is kept nowhere
    member  TEXT    NOT NULL REFERENCES members (key),
    used_at INTEGER NOT NULL
) STRICT;

CREATE INDEX sessions_by_member ON sessions (member);

-- The sign-ins that the app may have counted as failed, for each user name.
CREATE TABLE sign_in_tries (
    name     TEXT    PRIMARY KEY, -- a short hash, since what was typed may be a password
    tries    INTEGER NOT NULL,
    tried_at INTEGER NOT NULL
) STRICT;

CREATE INDEX sign_in_tries_by_time ON sign_in_tries (tried_at);

-- The keys of those who have just left, for as long as work that was under way could still store something of theirs.
CREATE TABLE departures (
    key       TEXT    PRIMARY KEY,
    left_at   INTEGER NOT NULL,
    compacted INTEGER NOT NULL -- the database's file has been rewritten since their last row was deleted
) STRICT;

CREATE TABLE agent_keys (
    id         TEXT    PRIMARY KEY,
    member     TEXT    NOT NULL REFERENCES members (key),
    name       TEXT    NOT NULL,
    hash       TEXT    NOT NULL UNIQUE, -- of the key, which is kept nowhere
    created_at INTEGER NOT NULL,
    used_at    INTEGER
) STRICT;

CREATE INDEX agent_keys_by_member ON agent_keys (member);

ALTER TABLE reviews ADD COLUMN member TEXT NOT NULL DEFAULT '';
CREATE INDEX reviews_by_member ON reviews (member, account);

-- A review is withheld while its owner cannot read one of the projects whose data it holds.
ALTER TABLE reviews ADD COLUMN projects TEXT    NOT NULL DEFAULT '[]'; -- JSON
ALTER TABLE reviews ADD COLUMN withheld INTEGER NOT NULL DEFAULT 0;

UPDATE reviews SET projects = (
    SELECT json_group_array(DISTINCT CAST(plan ->> '$.order.basis.project' AS INTEGER))
    FROM review_items WHERE review_id = id AND plan ->> '$.order.basis.project' NOTNULL);

-- SQLite cannot change a table's key, so each of the others is made anew.
ALTER TABLE features RENAME TO old_features;
ALTER TABLE revisions RENAME TO old_revisions;
ALTER TABLE entries RENAME TO old_entries;
ALTER TABLE entry_ids RENAME TO old_entry_ids;
ALTER TABLE ref_records RENAME TO old_ref_records;
ALTER TABLE watch_states RENAME TO old_watch_states;
ALTER TABLE muted_watches RENAME TO old_muted_watches;
ALTER TABLE done_columns RENAME TO old_done_columns;
ALTER TABLE settings RENAME TO old_settings;

CREATE TABLE features (
    member   TEXT    NOT NULL DEFAULT '',
    id       TEXT    NOT NULL,
    revision INTEGER NOT NULL,
    position INTEGER NOT NULL,
    hidden   INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (member, id)
) STRICT;

CREATE TABLE revisions (
    member     TEXT    NOT NULL DEFAULT '',
    feature_id TEXT    NOT NULL,
    revision   INTEGER NOT NULL,
    spec       TEXT    NOT NULL, -- the blueprint's JSON
    site       TEXT    NOT NULL, -- the installation whose ids its refs hold
    note       TEXT    NOT NULL,
    saved_at   INTEGER NOT NULL,
    PRIMARY KEY (member, feature_id, revision),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;

-- What the owner has entered in a feature's input widgets. No revision owns it, so it outlasts them all.
CREATE TABLE entries (
    member     TEXT    NOT NULL DEFAULT '',
    feature_id TEXT    NOT NULL,
    widget     TEXT    NOT NULL,
    key        TEXT    NOT NULL,
    value      TEXT    NOT NULL, -- JSON
    entered_at INTEGER NOT NULL,
    PRIMARY KEY (member, feature_id, widget, key),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;

-- The ids of the latest entries that were saved, so that one sent again after a lost reply is not saved twice.
CREATE TABLE entry_ids (
    position INTEGER PRIMARY KEY,
    member   TEXT NOT NULL DEFAULT '',
    id       TEXT NOT NULL,
    UNIQUE (member, id)
) STRICT;

-- The record that each of a feature's refs last stood for, so that another with its id is not taken for it.
CREATE TABLE ref_records (
    member     TEXT NOT NULL DEFAULT '',
    feature_id TEXT NOT NULL,
    site       TEXT NOT NULL,
    ref        TEXT NOT NULL, -- the ref's JSON, as the blueprint holds it
    record     TEXT NOT NULL, -- JSON
    PRIMARY KEY (member, feature_id, site, ref),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;

-- What a watch has seen and when it last ran.
CREATE TABLE watch_states (
    member     TEXT    NOT NULL DEFAULT '',
    person     TEXT    NOT NULL,
    feature_id TEXT    NOT NULL,
    watch      TEXT    NOT NULL,
    run        INTEGER NOT NULL, -- counts the runs, so that of two that began alike only one is recorded
    state      TEXT    NOT NULL, -- JSON
    PRIMARY KEY (member, person, feature_id, watch),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;

CREATE TABLE muted_watches (
    member     TEXT NOT NULL DEFAULT '',
    person     TEXT NOT NULL,
    feature_id TEXT NOT NULL,
    watch      TEXT NOT NULL,
    PRIMARY KEY (member, person, feature_id, watch),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;

-- Which columns of a project count as done, where the owner has replaced the default.
CREATE TABLE done_columns (
    member     TEXT    NOT NULL DEFAULT '',
    site       TEXT    NOT NULL, -- the app's address
    project_id INTEGER NOT NULL,
    choice     TEXT    NOT NULL, -- JSON
    PRIMARY KEY (member, site, project_id)
) STRICT;

CREATE TABLE settings (
    member TEXT NOT NULL DEFAULT '',
    name   TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (member, name)
) STRICT;

INSERT INTO features SELECT '', * FROM old_features;
INSERT INTO revisions SELECT '', * FROM old_revisions;
INSERT INTO entries SELECT '', * FROM old_entries;
INSERT INTO entry_ids SELECT position, '', id FROM old_entry_ids;
INSERT INTO ref_records SELECT '', * FROM old_ref_records;
INSERT INTO watch_states SELECT '', * FROM old_watch_states;
INSERT INTO muted_watches SELECT '', * FROM old_muted_watches;
INSERT INTO done_columns SELECT '', * FROM old_done_columns;
INSERT INTO settings SELECT '', * FROM old_settings;

DROP TABLE old_revisions;
DROP TABLE old_entries;
DROP TABLE old_entry_ids;
DROP TABLE old_ref_records;
DROP TABLE old_watch_states;
DROP TABLE old_muted_watches;
DROP TABLE old_done_columns;
DROP TABLE old_settings;
DROP TABLE old_features;
