package hermes_test

import (
	"strings"
	"testing"
	"time"

	"graft/connectors"
)

// BenchmarkRefresh reads a home of 10,000 conversations, 4,321 of them active in the last 30 days.
func BenchmarkRefresh(b *testing.B) {
	f := newFixture(b)
	f.exec(`WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)
		INSERT INTO sessions (id, title, started_at) SELECT 's' || i, 'Chat ' || i, ? - i * 600 FROM n`, noon.Unix())
	f.exec(`INSERT INTO messages (session_id, role, content, timestamp)
		SELECT sessions.id, value, sessions.id || ?, started_at FROM sessions, json_each('["user", "assistant", "user", "assistant"]')
		ORDER BY sessions.id, key`, strings.Repeat(" Some words here.", 60))
	connector := open(b, f.dir, func() time.Time { return noon })
	for b.Loop() {
		if err := connector.Sync(b.Context(), everything(), connectors.Anew); err != nil {
			b.Fatal(err)
		}
	}
}
