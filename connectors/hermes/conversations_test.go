package hermes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestWhichRepliesWaitOnTheOwner(t *testing.T) {
	for reply, want := range map[string]string{
		"Shall I merge it?":                             "waiting",
		"**Shall I merge it?** 🙂\n":                     "waiting",
		"Merge it? (It cannot be undone.)":              "waiting",
		"マージしますか？":                                      "waiting",
		"هل أدمجه؟":                                     "waiting",
		"Which one?\n\n1. Staging\n2. Production":       "waiting",
		"Is this the page: https://example.com/a?":      "waiting",
		"The draft is ready. Please confirm the date.":  "waiting",
		"Say the word and I will ship it.":              "waiting",
		"Why did it fail? The disk was full.":           "finished",
		"Why did it fail?\n\nThe disk was full.":        "finished",
		"Done. Let me know if you need anything else.":  "finished",
		"It is at https://example.com/?q=1":             "finished",
		"The query:\n```sql\nSELECT 1 WHERE a = ?\n```": "finished",
		"I fixed your callback.":                        "finished",
		"I am waiting for your approval.":               "waiting",
		"The pattern is `colou?`":                       "finished",
		"":                                              "finished",
	} {
		f := newFixture(t)
		f.chat("c", nil, "Go", reply)
		if got := lines(f.snapshot(), "conversations", "state")[0]; got != want {
			t.Errorf("%q is %s, want %s", reply, got, want)
		}
	}
}

func TestOnlyRealMessagesCount(t *testing.T) {
	for name, extra := range map[string]row{
		"a notice":         {"role": "user", "content": "Model changed", "display_kind": "model_switch"},
		"a summary":        {"role": "user", "content": "[CONTEXT COMPACTION — REFERENCE ONLY] Earlier"},
		"an overheard one": {"role": "user", "content": "Lunch", "observed": 1},
		"a rewound one":    {"role": "user", "content": "Oops", "active": 0},
		"metadata":         {"role": "session_meta"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.chat("c", nil, "\x00json:"+`[{"type": "text", "text": "See this"}, {"type": "image_url"}]`, "Which part?")
			extra["session_id"], extra["timestamp"] = "c", ago(0)
			f.insert("messages", extra)
			expect(t, lines(f.snapshot(), "conversations", "state last_request last_message_id"), "waiting | See this | 2")
		})
	}
}

func TestATurnThatDiedIsUnanswered(t *testing.T) {
	f := newFixture(t)
	working := func(silence time.Duration) row {
		return row{"last_activity_description": "starting API call #1", "last_activity_at": ago(silence)}
	}
	f.chat("expired lease", working(6*time.Minute), "Go")
	f.insert("session_turn_leases", row{"conversation_id": "expired lease", "acquired_at": ago(time.Hour), "expires_at": ago(time.Second)})
	f.chat("first turn", working(15*time.Minute), "Go")
	f.chat("first turn, long silent", working(time.Hour), "Go")
	f.chat("mid-tool", nil, "Go")
	f.insert("messages", row{"session_id": "mid-tool", "role": "assistant", "content": "Now?", "tool_calls": "[{}]", "timestamp": ago(0)})
	expect(t, lines(f.snapshot(), "conversations", "id state"),
		"expired lease | unanswered", "first turn | running", "first turn, long silent | unanswered", "mid-tool | unanswered")
}

func TestACompressedChatIsOneConversation(t *testing.T) {
	f := newFixture(t)
	first := thread("1", "Ada")
	first["end_reason"], first["started_at"] = "compression", ago(5*time.Hour)
	f.chat("a", first, "Plan it", "Done.", "And the budget")
	f.chat("b", row{"parent_session_id": "a", "title": nil, "source": "discord"})
	f.chat("c", row{"parent_session_id": "b", "source": "subagent"}, "A subagent's task", "May I?")
	f.chat("d", row{"parent_session_id": "a", "model_config": `{"_branched_from": "a"}`, "started_at": ago(3 * time.Hour)}, "Try again", "Done.")
	f.insert("session_turn_leases", row{"conversation_id": "a", "acquired_at": ago(time.Minute), "expires_at": ago(-time.Minute)})
	f.insert("state_meta", row{"key": "goal:b", "value": `{"goal": "Ship", "status": "active"}`})

	snapshot := f.snapshot()
	expect(t, lines(snapshot, "conversations", "id title state last_request url"),
		"a | a | running | And the budget | "+askedLink, "d | d | finished | Try again | -")
	expect(t, lines(snapshot, "goals", "conversation"), "a")
}

func TestLongTextKeepsTheEndOfAReplyAndTheStartOfARequest(t *testing.T) {
	f := newFixture(t)
	f.chat("c", nil, "Start\n"+strings.Repeat("é", 500), strings.Repeat("é", 500)+"\nEnd?")
	expect(t, lines(f.snapshot(), "conversations", "last_request last_reply"),
		"Start "+strings.Repeat("é", 234)+"… | …"+strings.Repeat("é", 235)+" End?")
}

func TestWithAnOwnerOtherPeoplesTextIsWithheld(t *testing.T) {
	f := newFixture(t)
	secret := func(session row) row {
		session["title"], session["last_activity_description"] = "SECRET", "SECRET"
		return session
	}
	f.chat("1 terminal", nil, "Mine", "Yours?")
	f.chat("2 my thread", thread("1", "Ada"), "[Ada] Mine", "Done.", "[Recent channel messages]\n[Bo] SECRET\n\n[New message]\n[Ada] More", "Yours?")
	f.chat("3 guest in my thread", thread("1", "Ada"), "[Ada] Mine", "Done.", "[Bo] SECRET", "SECRET?")
	f.chat("4 I joined", secret(thread("1", "Ada")), "[Bo] SECRET", "SECRET", "[Ada] Mine", "Yours?")
	f.chat("5 their thread", secret(thread("2", "Bo")), "[Bo] SECRET")
	f.chat("6 my id elsewhere", secret(row{"source": "telegram", "user_id": "1", "chat_type": "dm"}), "SECRET", "SECRET?")
	f.chat("7 nobody's", secret(row{"source": "webhook"}), "SECRET", "SECRET?")
	f.chat("8 guest in between", thread("1", "Ada"), "[Ada] Mine", "Done.", "[Bo] SECRET", "SECRET", "[Ada] More", "Yours?")
	f.insert("state_meta", row{"key": "goal:2 my thread", "value": `{"goal": "Mine", "status": "active"}`})
	for _, session := range []string{"5 their thread", "8 guest in between", "unknown"} {
		f.insert("session_turn_leases", row{"conversation_id": session, "acquired_at": ago(0), "expires_at": ago(-time.Minute)})
		f.insert("state_meta", row{"key": "goal:" + session, "value": `{"goal": "SECRET", "status": "paused", "paused_reason": "SECRET"}`})
		f.insert("async_delegations", row{
			"delegation_id": session, "parent_session_id": session, "state": "running", "task_json": `{"goals": ["SECRET"]}`, "dispatched_at": ago(0),
		})
	}
	f.write("processes.json", []row{{"session_id": "p", "command": "SECRET", "parent_session_id": "5 their thread"}})
	f.write("cron/jobs.json", row{"jobs": []row{
		{"id": "mine", "name": "Mine"},
		{"id": "theirs", "name": "SECRET", "last_error": "SECRET", "origin": row{"platform": "discord", "user_id": "2"}},
	}})

	snapshot := f.snapshot("discord:1")
	expect(t, lines(snapshot, "conversations", "mine title last_request"),
		"true | 1 terminal | Mine", "true | 2 my thread | [Ada] More", "false | 3 guest in my thread | (withheld)",
		"true | (withheld) | [Ada] Mine", "false | (withheld) | (withheld)", "false | (withheld) | (withheld)", "false | (withheld) | (withheld)",
		"true | 8 guest in between | [Ada] More")
	expect(t, lines(snapshot, "goals", "text"), "Mine", "(withheld)", "(withheld)", "(withheld)")
	expect(t, lines(snapshot, "scheduled_jobs", "name failing"), "Mine | false", "(withheld) | true")
	open := f.snapshot()
	for name, records := range snapshot.Tables {
		if strings.Contains(fmt.Sprint(records.Columns), "SECRET") {
			t.Errorf("%s holds someone else's text", name)
		}
		if !slices.Contains([]string{"usage", "people", "app_links"}, name) && !strings.Contains(fmt.Sprint(open.Tables[name].Columns), "SECRET") {
			t.Errorf("%s withholds text although no owner is set", name)
		}
	}
}
