-- A team may use several apps, and a member has an account in one or more of them. Until now the only app was Kanboard.

-- The team's apps. The oldest row is its main app, whose administrators are the team's.
CREATE TABLE team_apps (
    app     TEXT NOT NULL UNIQUE,
    address TEXT NOT NULL, -- the one that the members' tokens were given for
    public  TEXT NOT NULL  -- empty until it has been served
) STRICT;

INSERT INTO team_apps SELECT 'kanboard', app, public_app FROM team;
ALTER TABLE team DROP COLUMN app;
ALTER TABLE team DROP COLUMN public_app;

CREATE TABLE member_accounts (
    member        TEXT    NOT NULL REFERENCES members (key),
    app           TEXT    NOT NULL,
    user_id       INTEGER,          -- the app's; NULL once the app has given it to someone else
    login         TEXT    NOT NULL,
    name          TEXT    NOT NULL,
    administrator INTEGER NOT NULL,
    token         BLOB    NOT NULL, -- encrypted with a key that is not in the database
    suspended     INTEGER NOT NULL, -- the token did not work when it was last checked
    zone          TEXT    NOT NULL, -- with language, for an app that does not tell them; either may be empty
    language      TEXT    NOT NULL,
    UNIQUE (member, app),
    UNIQUE (app, user_id)
) STRICT;

INSERT INTO member_accounts SELECT key, 'kanboard', user_id, login, name, administrator, token, suspended, '', '' FROM members ORDER BY rowid;
ALTER TABLE members DROP COLUMN login;
ALTER TABLE members DROP COLUMN name;
ALTER TABLE members DROP COLUMN administrator;
ALTER TABLE members DROP COLUMN token;
ALTER TABLE members DROP COLUMN suspended;
-- It tells the authors of features apart in links.
ALTER TABLE members RENAME COLUMN user_id TO number;

-- A session lasts only while the token that it was started with works.
ALTER TABLE sessions ADD COLUMN app TEXT NOT NULL DEFAULT 'kanboard';

-- The app whose project a recipient is, or whose administrator shares with everyone.
ALTER TABLE share_recipients ADD COLUMN app TEXT NOT NULL DEFAULT 'kanboard';
