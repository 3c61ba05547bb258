-- Which columns of a project count as done, where the owner has replaced the default.
CREATE TABLE done_columns (
    site       TEXT    NOT NULL, -- the app's address
    project_id INTEGER NOT NULL,
    choice     TEXT    NOT NULL, -- JSON
    PRIMARY KEY (site, project_id)
) STRICT;
