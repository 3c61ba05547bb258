-- What a person has agreed that a feature may show, in its own app's pages, of other apps and sources.
-- No revision owns it, and no export or share carries it.
CREATE TABLE consents (
    member     TEXT NOT NULL,
    feature_id TEXT NOT NULL,
    agreed     TEXT NOT NULL, -- JSON
    PRIMARY KEY (member, feature_id),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;
