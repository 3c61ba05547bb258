-- The recorded past of an app's tasks. The SQL that uses these tables is in connectors/history.
CREATE TABLE history_sites (
    key      INTEGER PRIMARY KEY,
    address  TEXT    NOT NULL UNIQUE,
    revision INTEGER NOT NULL, -- rises with every write
    state    TEXT    NOT NULL  -- JSON
) STRICT;

-- What was read of each project, and when.
CREATE TABLE history_projects (
    site  INTEGER NOT NULL REFERENCES history_sites (key),
    id    ANY     NOT NULL, -- a number or a text, as in the app
    state TEXT    NOT NULL, -- JSON
    PRIMARY KEY (site, id)
) STRICT;

-- A task's whole past is one row, because late evidence can change any part of it.
CREATE TABLE history_tasks (
    key      INTEGER PRIMARY KEY,
    site     INTEGER NOT NULL,
    id       ANY     NOT NULL,
    created  INTEGER NOT NULL, -- tells apart the tasks that have had one id
    project  ANY     NOT NULL, -- where it was last
    revision INTEGER NOT NULL, -- the site's, when the row was last written
    data     BLOB    NOT NULL  -- see connectors/history/encoding.go
) STRICT;
CREATE UNIQUE INDEX history_tasks_by_id ON history_tasks (site, id, created);
CREATE INDEX history_tasks_by_project ON history_tasks (site, project);
CREATE INDEX history_tasks_by_revision ON history_tasks (site, revision);

-- What the records that events refer to were last called.
CREATE TABLE history_names (
    site     INTEGER NOT NULL REFERENCES history_sites (key),
    entity   TEXT    NOT NULL,
    id       ANY     NOT NULL,
    project  ANY     NOT NULL, -- 0 for a record of no project
    name     TEXT    NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (site, entity, id, project)
) STRICT, WITHOUT ROWID;
