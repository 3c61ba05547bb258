-- In one-person mode, the accounts that have been used together. They share the inbox, watches and channels of one "person",
-- so that connecting a second app loses nothing of the first. The oldest row's app is that person's main one.
CREATE TABLE person_accounts (
    app     TEXT NOT NULL,
    account TEXT NOT NULL,
    person  TEXT NOT NULL,
    UNIQUE (app, account)
) STRICT;
