-- What people enter is kept apart by whom it was meant for: Graft's own board, or the app's pages too.
-- A page never gets a row whose for_pages is 0.

ALTER TABLE entries RENAME TO old_entries;

-- What the owner has entered in a feature's input widgets. No revision owns it, so it outlasts them all.
CREATE TABLE entries (
    member     TEXT    NOT NULL DEFAULT '',
    feature_id TEXT    NOT NULL,
    widget     TEXT    NOT NULL,
    key        TEXT    NOT NULL,
    value      TEXT    NOT NULL, -- JSON
    entered_at INTEGER NOT NULL,
    for_pages  INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (member, feature_id, widget, key, for_pages),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;

-- Marks of seen rows were all that a page could read or keep.
INSERT INTO entries SELECT *, key = 'seen' AND json_type(value) = 'array' FROM old_entries;
DROP TABLE old_entries;

-- The rows of a blueprint's own tables, under the feature's author. No revision owns them either.
CREATE TABLE own_tables (
    member     TEXT    NOT NULL DEFAULT '',
    feature_id TEXT    NOT NULL,
    name       TEXT    NOT NULL,
    for_pages  INTEGER NOT NULL,
    version    INTEGER NOT NULL, -- counts the edits, so that of two that began alike only one is saved
    content    TEXT    NOT NULL, -- JSON
    PRIMARY KEY (member, feature_id, name, for_pages),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;
