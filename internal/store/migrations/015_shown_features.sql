-- A blueprint that the agent only showed in a chat is an unlisted feature, so that its drafts, answer and reviews outlast the process.
ALTER TABLE features ADD COLUMN unlisted INTEGER NOT NULL DEFAULT 0;

-- When the agent last showed the feature in a chat, in Unix milliseconds. A chat can read no feature without it.
ALTER TABLE features ADD COLUMN shown_at INTEGER;

-- The group in which the owner put the feature, if any.
ALTER TABLE features ADD COLUMN group_name TEXT NOT NULL DEFAULT '';
