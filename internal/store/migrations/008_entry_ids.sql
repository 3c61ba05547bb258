-- The ids of the latest entries that were saved, so that one sent again after a lost reply is not saved twice.
CREATE TABLE entry_ids (
    position INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE
) STRICT;
