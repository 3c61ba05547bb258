-- What is known of each set of credentials, so that no process sends refused ones again.
CREATE TABLE logins (
    digest     TEXT PRIMARY KEY,           -- of the address, user and token; never the token
    state      TEXT NOT NULL CHECK (state IN ('unproven', 'proven', 'refused')),
    unanswered INTEGER NOT NULL DEFAULT 0  -- tries while unproven that the app may have counted as failures
) STRICT;
