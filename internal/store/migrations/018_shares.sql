-- A feature that its author shares with others in a team. Times are Unix seconds.
CREATE TABLE shares (
    member     TEXT    NOT NULL,
    feature_id TEXT    NOT NULL,
    released   INTEGER NOT NULL, -- the one revision that the others get
    editable   INTEGER NOT NULL, -- whether they may edit its tables
    PRIMARY KEY (member, feature_id),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;

-- Whom it is shared with: one person, the members of one project, or with neither, everyone.
CREATE TABLE share_recipients (
    member        TEXT    NOT NULL,
    feature_id    TEXT    NOT NULL,
    viewer        TEXT    REFERENCES members (key),
    project_id    INTEGER,
    project_name  TEXT    NOT NULL, -- tells the project from a later one with its id
    added_at      INTEGER NOT NULL,
    doubted_since INTEGER,          -- set while the app cannot prove that the author still has the right
    FOREIGN KEY (member, feature_id) REFERENCES shares (member, feature_id) ON DELETE CASCADE
) STRICT;

CREATE INDEX share_recipients_by_share ON share_recipients (member, feature_id);

-- A shared feature has a row in each viewer's features too, without revisions, on which their own choices and entries hang.
-- Both rows outlast the share, so that sharing it again brings those back.
CREATE TABLE received_features (
    member     TEXT NOT NULL,
    feature_id TEXT NOT NULL,
    author     TEXT NOT NULL REFERENCES members (key),
    original   TEXT NOT NULL,              -- its id among the author's
    subscribed TEXT NOT NULL DEFAULT '{}', -- JSON: by the id of each watch, whether it was a rule
    PRIMARY KEY (member, feature_id),
    UNIQUE (member, author, original),
    FOREIGN KEY (member, feature_id) REFERENCES features (member, id)
) STRICT;
