-- The declared sources. In a team they are the team's, and stay when whoever added them leaves.
CREATE TABLE sources (
    name        TEXT PRIMARY KEY,
    grant_id    TEXT    NOT NULL,
    granted     TEXT    NOT NULL, -- JSON: the manifest with its entities, and the tools
    given       TEXT    NOT NULL, -- JSON: the manifest before anything was inferred
    sealed      BLOB    NOT NULL, -- the secrets, encrypted with a key that is not in the database
    public_only INTEGER NOT NULL, -- it was added from another machine, and may not reach the server's own network
    everyone    INTEGER NOT NULL  -- every member may read it
) STRICT;

-- The members who may read a source that is not for everyone.
CREATE TABLE source_readers (
    source TEXT NOT NULL REFERENCES sources (name) ON DELETE CASCADE,
    member TEXT NOT NULL, -- empty in one-person mode
    PRIMARY KEY (source, member)
) STRICT, WITHOUT ROWID;

-- Manifests that wait for their owner's review.
CREATE TABLE source_drafts (
    member   TEXT NOT NULL,
    name     TEXT NOT NULL,
    manifest TEXT NOT NULL, -- JSON
    PRIMARY KEY (member, name)
) STRICT;
