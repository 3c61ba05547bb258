-- One column says whether a confirmed review may be taken up again. It holds when the last process left off in good order,
-- and is NULL while one is at work, so that a process that dies leaves it NULL.
ALTER TABLE reviews RENAME COLUMN driven_at TO idle_since;
UPDATE reviews SET idle_since = NULL WHERE held OR id IN (SELECT review_id FROM review_items WHERE state = 'applying');
ALTER TABLE reviews DROP COLUMN held;
