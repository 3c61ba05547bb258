-- The record that each of a feature's refs last stood for, so that another with its id is not taken for it.
CREATE TABLE ref_records (
    feature_id TEXT NOT NULL REFERENCES features (id),
    site       TEXT NOT NULL,
    ref        TEXT NOT NULL, -- the ref's JSON, as the blueprint holds it
    record     TEXT NOT NULL, -- JSON
    PRIMARY KEY (feature_id, site, ref)
) STRICT;
