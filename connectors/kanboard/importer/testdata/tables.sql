-- The columns of Kanboard's database that an import reads, and one that it must not.
CREATE TABLE projects (id INTEGER PRIMARY KEY);
CREATE TABLE tasks (id INTEGER PRIMARY KEY, project_id, date_creation, date_moved);
CREATE TABLE project_activities (id INTEGER PRIMARY KEY, date_creation, event_name, creator_id, project_id, task_id, data);
CREATE TABLE transitions (id INTEGER PRIMARY KEY, user_id, project_id, task_id, src_column_id, dst_column_id, date, time_spent);
CREATE TABLE subtasks (id INTEGER PRIMARY KEY, task_id);
CREATE TABLE subtask_time_tracking (id INTEGER PRIMARY KEY, user_id, subtask_id, start, end, time_spent);
CREATE TABLE columns (id INTEGER PRIMARY KEY, project_id, title, position);
CREATE TABLE swimlanes (id INTEGER PRIMARY KEY, project_id, name);
CREATE TABLE project_has_categories (id INTEGER PRIMARY KEY, project_id, name);
CREATE TABLE users (id INTEGER PRIMARY KEY, username, name, password);
