-- What the owner has entered in a feature's input widgets. No revision owns it, so it outlasts them all.
CREATE TABLE entries (
    feature_id TEXT    NOT NULL REFERENCES features (id),
    widget     TEXT    NOT NULL,
    key        TEXT    NOT NULL,
    value      TEXT    NOT NULL, -- JSON
    entered_at INTEGER NOT NULL, -- Unix seconds
    PRIMARY KEY (feature_id, widget, key)
) STRICT;
