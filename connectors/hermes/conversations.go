package hermes

import (
	"cmp"
	"context"
	"time"

	"graft/internal/store/sqlite"
)

// conversation is a chat as its user knows it. Hermes continues a long one in a new session each time it compresses it.
type conversation struct {
	session        // the latest
	id      string // the first session's
	row     int32
	since   epoch
	title   string
	members []string // its sessions, oldest first
	person  *person
	appLink *int32 // its row among the links, if it has one
	exchange

	// mine says that the last request is the owner's, and private that every one is.
	mine, private bool
	writtenTitle  string // kept back until the first message shows who began the conversation
	running       bool
	followedUp    bool // something is under way that will have Hermes write there again
}

type session struct {
	id, key, parent, source, title, endReason, activity string
	user, userName, chatType, guild, channel            string
	branch, delegate, archived                          bool
	model                                               string
	messages                                            float64
	started, active                                     epoch
}

var conversations = entity[*conversation]{
	name: "conversations", naming: "title", link: "url", brief: []string{"title", "source", "state", "last_activity"},
	doc: "Chats and scheduled runs; subagents belong to their parent. Messages are read for those active in the last 30 days.",
	fields: []field[*conversation]{
		text("id", "ID", "The id of its first session.", func(c *conversation) string { return c.id }),
		text("title", "Conversation", "", func(c *conversation) string { return c.title }),
		oneOf([]string{"cron"}, "source", "Where", "cli, desktop, discord, telegram, cron and so on.", func(c *conversation) string { return c.source }),
		text("url", "Link", "The last request in Discord; missing elsewhere.", (*conversation).webLink),
		reference("app_link", "Open in", "The same, in Discord's own program.", "app_links", func(c *conversation) *int32 { return c.appLink }),
		reference("person", "Person", "Who began it; missing for the terminal, Desktop and scheduled runs.", "people", (*conversation).personRow),
		flag("mine", "Mine", "The owner's own. Always true when no owner is set.", func(c *conversation) bool { return c.mine }),
		flag("archived", "Archived", "Archived or hidden in Hermes.", func(c *conversation) bool { return c.archived }),
		oneOf([]string{"running", "waiting", "unanswered", "finished"}, "state", "State", "running; waiting (the last reply ends in a question or a hand-off); "+
			"unanswered (a person wrote, and no reply came); finished. Missing with no message to go by.", (*conversation).state),
		instant("started", "Started", "", func(c *conversation) epoch { return c.since }),
		instant("last_activity", "Last activity", "", (*conversation).lastActivity),
		instant("last_message_at", "Last message", "", func(c *conversation) epoch { return c.last.at }),
		number("last_message_id", "Last message ID", "Grows with each new message.", func(c *conversation) float64 { return positive(c.last.id) }),
		text("last_request", "Last request", "The start of what a person last wrote.", func(c *conversation) string { return c.request }),
		text("last_reply", "Last reply", "The end of Hermes' answer to that.", func(c *conversation) string { return c.reply }),
		flag("promised", "Promised", "The last reply promises to come back.", func(c *conversation) bool { return c.promised }),
		flag("followed_up", "Followed up", "A turn, a background job, a goal or a scheduled job of it is under way.",
			func(c *conversation) bool { return c.running || c.followedUp }),
		number("messages", "Messages", "Those of tools too.", func(c *conversation) float64 { return c.messages }),
		text("model", "Model", "", func(c *conversation) string { return c.model }),
	},
}

const sessionsQuery = `
SELECT id, ifnull(session_key, ''), ifnull(parent_session_id, ''), source, ifnull(title, ''), ifnull(end_reason, ''),
  ifnull(last_activity_description, ''), ifnull(user_id, ''), ifnull(origin ->> 'user_name', ''), ifnull(chat_type, ''),
  coalesce(origin ->> 'scope_id', origin ->> 'guild_id', ''), coalesce(nullif(thread_id, ''), chat_id, ''),
  ifnull(parent_session_id = config ->> '_branched_from', 0),
  source IN ('subagent', 'tool') OR config ->> '_delegate_from' IS NOT NULL,
  archived OR hidden, ifnull(model, ''), ifnull(message_count, 0), started_at,
  max(ifnull(last_activity_at, started_at), ifnull((SELECT max(timestamp) FROM messages WHERE session_id = listed.id), 0))
FROM (SELECT *, iif(json_valid(origin_json), origin_json, '{}') AS origin,
  iif(json_valid(model_config), model_config, '{}') AS config FROM sessions) AS listed
ORDER BY started_at, id`

func (h *home) readConversations(ctx context.Context) error {
	sessions, err := sqlite.Collect(ctx, h.db, func(s *session) []any {
		return []any{
			&s.id, &s.key, &s.parent, &s.source, &s.title, &s.endReason, &s.activity, &s.user, &s.userName, &s.chatType,
			&s.guild, &s.channel, &s.branch, &s.delegate, &s.archived, &s.model, &s.messages, &s.started, &s.active,
		}
	}, sessionsQuery)
	for _, s := range sessions {
		h.place(s)
	}
	h.findPeople()
	for row, c := range byID(h.conversations, func(c *conversation) string { return c.id }) {
		c.row = int32(row)
		c.mine = h.isOwners(c)
		c.title = cmp.Or(c.title, c.id)
		c.private = c.mine && !h.owner.mustTellApart(c)
		if !c.private {
			c.writtenTitle, c.title = c.title, withheld
		}
	}
	return err
}

// place adds a session to the conversation that it continues or serves, or starts a new one.
func (h *home) place(s session) {
	c := h.bySession[s.parent]
	switch {
	case c != nil && s.delegate:
		c.active = max(c.active, s.active)
		h.bySession[s.id] = c
		return
	case c == nil || s.branch || c.session.id != s.parent || c.endReason != "compression":
		c = &conversation{id: s.id, since: s.started}
		h.conversations = append(h.conversations, c)
	default:
		s.inherit(c.session)
	}
	c.session, c.title = s, cmp.Or(s.title, c.title)
	c.members = append(c.members, s.id)
	h.bySession[s.id] = c
	if s.key != "" {
		h.bySession[s.key] = c
	}
}

// inherit carries on the count of messages, and fills in who and where, which a continuation may lack until its next message.
func (s *session) inherit(earlier session) {
	s.user, s.userName = cmp.Or(s.user, earlier.user), cmp.Or(s.userName, earlier.userName)
	s.messages += earlier.messages
	s.chatType = cmp.Or(s.chatType, earlier.chatType)
	s.guild, s.channel = cmp.Or(s.guild, earlier.guild), cmp.Or(s.channel, earlier.channel)
}

func (c *conversation) personRow() *int32 {
	if c.person == nil {
		return nil
	}
	return &c.person.row
}

func (c *conversation) lastActivity() epoch { return max(c.active, c.last.at) }

func (c *conversation) state() string {
	if c.running {
		return "running"
	}
	return c.outcome
}

// unleasedSilence is how long a turn that holds no lease may be silent before it counts as dead.
const unleasedSilence = 30 * time.Minute

// runningTurn is a turn in progress. "Turn" is Hermes' word for its work on one message, up to its reply.
type runningTurn struct {
	*conversation
	began epoch
	doing string
}

var runningTurns = entity[runningTurn]{
	name: "turns", naming: "id", brief: []string{"conversation", "doing", "last_activity"},
	doc: "What Hermes is working on now: one row for each conversation with a turn in progress.",
	fields: []field[runningTurn]{
		text("id", "ID", "The conversation's id.", func(t runningTurn) string { return t.id }),
		conversationOf(func(t runningTurn) *conversation { return t.conversation }),
		instant("started", "Started", "", func(t runningTurn) epoch { return t.began }),
		instant("last_activity", "Last activity", "", func(t runningTurn) epoch { return max(t.lastActivity(), t.began) }),
		text("doing", "Doing", "Hermes' own note of its last step.", func(t runningTurn) string { return t.doing }),
	},
}

type lease struct {
	conversation      string
	acquired, expires epoch
}

func (h *home) readRunningTurns(ctx context.Context) error {
	leases, err := sqlite.Collect(ctx, h.db, func(l *lease) []any { return []any{&l.conversation, &l.acquired, &l.expires} },
		`SELECT conversation_id, acquired_at, expires_at FROM session_turn_leases`)
	if err != nil {
		return err
	}
	held := map[string]lease{}
	for _, l := range leases {
		held[l.conversation] = l
	}
	for _, c := range h.conversations {
		l, leased := held[c.id]
		began := l.acquired
		if leased {
			c.running = l.expires > epochOf(h.now)
		} else {
			c.running, began = h.inFirstTurn(c), c.since
		}
		if c.running {
			h.runningTurns = append(h.runningTurns, runningTurn{c, began, h.owner.reveal(c, c.activity)})
		}
	}
	return nil
}

// inFirstTurn finds the turn that takes no lease. Hermes notes its last step while it works, and clears the note after.
func (h *home) inFirstTurn(c *conversation) bool {
	answered := c.outcome == "waiting" || c.outcome == "finished"
	return c.activity != "" && c.endReason == "" && !answered && c.lastActivity() > epochOf(h.now.Add(-unleasedSilence))
}
