package hermes_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const triggered = "[Triggering message id: `77` — use as `message_id` for reply/react/pin via the discord tools.]\n\n"

func TestARequestIsReadWithoutWhatHermesPutsAroundIt(t *testing.T) {
	for content, want := range map[string]string{
		triggered + "[Ada] Ship it": "true | [Ada] Ship it",
		triggered + "[Bo] SECRET":   "false | (withheld)",
		"[Replying to: \"SECRET\nSECRET\"]\n\n" + triggered + "[Ada] Is that so":                                "true | [Ada] Is that so",
		"[The user sent an image~ Here's what I can see:\nA cat]\n[If you need a closer look ~]\n\n[Ada] Whose": "true | [Ada] Whose",
		"\"SECRET, said aloud\"\n\n[Bo] ": "false | (withheld)",
		"\"Said aloud\"\n\n[Ada] ":        `true | "Said aloud" [Ada]`,
		"[Ada] [IMPORTANT: The user has invoked the \"deploy\" skill.]\n\nSteps\n\nThe user has provided the following instruction alongside the skill invocation: now": "true | [Ada] /deploy now",
	} {
		f := newFixture(t)
		session := thread("1", "Ada")
		session["title"] = content // Hermes makes a title of the first message
		f.chat("c", session, content, "Done.")
		snapshot := f.snapshot("1")
		expect(t, lines(snapshot, "conversations", "mine last_request"), want)
		if strings.Contains(fmt.Sprint(snapshot.Tables["conversations"].Columns), "SECRET") {
			t.Errorf("%q shows someone else's text", content)
		}
	}
}

func TestHermesNotesToItselfAreNoRequests(t *testing.T) {
	f := newFixture(t)
	f.chat("c", nil, "Go", "Done.")
	for _, note := range []string{"[IMPORTANT: MCP servers have been reloaded.]", "[ASYNC DELEGATION COMPLETE — d1]", "[Cron delivery: news]\nText", "[Continuing toward your standing goal]"} {
		f.insert("messages", row{"session_id": "c", "role": "user", "content": note, "timestamp": ago(0)})
	}
	expect(t, lines(f.snapshot(), "conversations", "state last_request"), "finished | Go")
}

func TestDiscordLinksLeadToTheLastRequest(t *testing.T) {
	f := newFixture(t)
	f.chat("1 noted", thread("1", "Ada"), "[Ada] First", "Done.", triggered+"[Ada] Second", "Now?")
	f.chat("2 stored", row{"source": "discord", "user_id": "1", "chat_type": "dm", "chat_id": "40"})
	f.insert("messages", row{"session_id": "2 stored", "role": "user", "content": "Hi", "platform_message_id": "88", "timestamp": ago(0)})
	f.chat("3 no message", thread("1", "Ada"))
	f.chat("4 not an id", row{"source": "discord", "chat_type": "dm", "chat_id": "40/../x"}, "Hi")
	snapshot := f.snapshot()
	expect(t, lines(snapshot, "conversations", "url"),
		"https://discord.com/channels/10/30/77", "https://discord.com/channels/@me/40/88", "https://discord.com/channels/10/30", "-")
	if link := dutyBoard(t, snapshot, noon, nil)[0].Marks[0].Links["app_link"]; link != "discord://-/channels/10/30/77" {
		t.Errorf("the link for the app is %q", link)
	}
}

func TestASubagentBelongsToItsParentWhateverItsSource(t *testing.T) {
	f := newFixture(t)
	f.chat("a", row{"source": "desktop"}, "Go", "Done.")
	delegated := `{"_delegate_from": "a"}`
	f.chat("b", row{"source": "desktop", "parent_session_id": "a", "model_config": delegated, "end_reason": "compression"}, "A task", "May I?")
	f.chat("c", row{"source": "desktop", "parent_session_id": "b", "model_config": delegated}, "More", "May I?")
	expect(t, lines(f.snapshot(), "conversations", "id state"), "a | finished")
}

func TestANewMessageCountsThoughItsSessionNotesNoActivity(t *testing.T) {
	f := newFixture(t)
	f.chat("c", row{"started_at": ago(40 * 24 * time.Hour), "last_activity_at": nil})
	f.insert("messages", row{"session_id": "c", "role": "user", "content": "Hello again", "timestamp": ago(time.Hour)})
	expect(t, lines(f.snapshot(), "conversations", "state"), "unanswered")
}
