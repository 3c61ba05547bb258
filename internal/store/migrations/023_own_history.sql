-- An app whose permissions are per record has a history for each account, which goes when its member does.
-- The member is NULL in a history that all accounts share, and empty in one-person mode.
ALTER TABLE history_sites ADD COLUMN member TEXT;

CREATE TRIGGER history_sites_erased BEFORE DELETE ON history_sites BEGIN
    DELETE FROM history_tasks WHERE site = old.key;
    DELETE FROM history_names WHERE site = old.key;
    DELETE FROM history_projects WHERE site = old.key;
END;
