-- The columns of Hermes 0.20's state.db that the connector reads.
PRAGMA journal_mode = WAL;
CREATE TABLE sessions (
  id TEXT PRIMARY KEY, source TEXT DEFAULT 'cli', session_key TEXT, parent_session_id TEXT, title TEXT,
  user_id TEXT, chat_id TEXT, chat_type TEXT, thread_id TEXT, origin_json TEXT, model_config TEXT,
  started_at REAL, end_reason TEXT, last_activity_at REAL, last_activity_description TEXT,
  archived INTEGER DEFAULT 0, hidden INTEGER DEFAULT 0, model TEXT, message_count INTEGER DEFAULT 0,
  api_call_count INTEGER DEFAULT 0, input_tokens INTEGER DEFAULT 0, output_tokens INTEGER DEFAULT 0,
  cache_read_tokens INTEGER DEFAULT 0, cache_write_tokens INTEGER DEFAULT 0, estimated_cost_usd REAL, cost_status TEXT
);
CREATE TABLE messages (
  id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, tool_calls TEXT, timestamp REAL,
  observed INTEGER DEFAULT 0, active INTEGER DEFAULT 1, display_kind TEXT, platform_message_id TEXT
);
CREATE INDEX messages_by_session ON messages (session_id, id);
CREATE INDEX messages_by_time ON messages (session_id, timestamp);
CREATE TABLE session_turn_leases (conversation_id TEXT PRIMARY KEY, acquired_at REAL, expires_at REAL);
CREATE TABLE async_delegations (
  delegation_id TEXT PRIMARY KEY, parent_session_id TEXT, state TEXT, task_json TEXT, owner_pid INTEGER,
  dispatched_at REAL, completed_at REAL, origin_session TEXT, owner_started_at INTEGER, result_json TEXT,
  delivery_state TEXT DEFAULT 'pending'
);
CREATE TABLE state_meta (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE session_model_usage (
  session_id TEXT, model TEXT, api_call_count INTEGER, input_tokens INTEGER, output_tokens INTEGER,
  cache_read_tokens INTEGER, estimated_cost_usd REAL, actual_cost_usd REAL, first_seen REAL, last_seen REAL,
  cache_write_tokens INTEGER, cost_status TEXT
);
