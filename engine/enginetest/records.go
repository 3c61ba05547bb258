package enginetest

import "fmt"

// Record holds values by field name. A reference is an id, and a time is "YYYY-MM-DD HH:MM" in Zone.
// A field left out is missing, or for a list empty.
type Record map[string]any

// Records gives the made-up app's data by entity, in order of id. A test may change it before making a Snapshot.
// Dana is the user; two people are called Alex Kim, and both projects have a Backlog.
func Records() map[string][]Record {
	tasks := []Record{
		{"title": "Fix the login form", "column": 1, "owner": 2, "score": 3, "spent": 1.5, "started": "2027-03-01 09:00", "due": "2027-03-05 17:00",
			"tags": []any{"bug", "urgent"}, "subtasks": []any{1, 2}, "description": "Fails on **Safari**. See https://example.org/bug"},
		{"title": "Write the changelog", "column": 2, "owner": 3, "score": 1, "spent": 0.5, "started": "2027-03-03 09:00", "due": "2027-03-08 00:00",
			"tags": []any{"docs"}, "depends_on": []any{1}},
		{"title": "Résumé upload", "column": 1, "score": 5, "due": "2027-03-09 12:30", "tags": []any{"bug"}, "subtasks": []any{3}},
		{"title": "Plan the launch", "column": 2, "owner": 1, "score": 8, "spent": 4, "started": "2027-03-10 09:00", "due": "2027-03-19 17:00",
			"depends_on": []any{1, 2}},
		{"title": "Retire the old site", "column": 2, "owner": 1, "score": 2, "spent": 2, "due": "2027-02-01 17:00", "open": false},
		{"title": "Offline mode", "column": 3, "owner": 2, "score": 13, "spent": 6, "started": "2027-02-15 09:00", "due": "2027-02-28 17:00"},
		{"title": "<b>Push</b> & pull", "column": 3, "owner": 4},
		{"title": "App icon", "column": 3, "score": 0, "due": "2027-04-02 17:00"},
	}
	for i, task := range tasks {
		task["id"], task["url"] = i+1, fmt.Sprintf("https://tracker.example/task/%d", i+1)
		task["project"], task["open"] = (task["column"].(int)+1)/2, task["open"] == nil
	}
	return map[string][]Record{
		"tasks": tasks,
		"users": {
			{"id": 1, "name": "Dana Reyes", "username": "dana"},
			{"id": 2, "name": "Alex Kim", "username": "akim"},
			{"id": 3, "name": "Alex Kim", "username": "alex"},
			{"id": 4, "name": "Bo Lind", "username": "bo"},
			{"id": 5, "name": "Idle Ivy", "username": "ivy"},
		},
		"projects": {
			{"id": 1, "name": "Website", "url": "https://tracker.example/project/1"},
			{"id": 2, "name": "Mobile", "url": "https://tracker.example/project/2"},
		},
		"columns": {
			{"id": 1, "name": "Backlog", "project": 1},
			{"id": 2, "name": "Doing", "project": 1},
			{"id": 3, "name": "Backlog", "project": 2},
		},
		"subtasks": {
			{"id": 1, "title": "Reproduce it", "task": 1, "done": true},
			{"id": 2, "title": "Add a test", "task": 1, "done": false},
			{"id": 3, "title": "Accept PDF", "task": 3, "done": false},
		},
	}
}
