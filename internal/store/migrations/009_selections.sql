-- How a review's records were picked, so that they can be picked again before a write.
ALTER TABLE reviews ADD COLUMN selection TEXT NOT NULL DEFAULT 'null'; -- JSON
