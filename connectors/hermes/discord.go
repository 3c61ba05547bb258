package hermes

import (
	"regexp"
	"strconv"
	"time"
)

// discordEpoch is where the times in Discord's ids count from.
var discordEpoch = epochOf(time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC))

var snowflake = regexp.MustCompile(`^[0-9]+$`)

// appLinks is an entity of its own because a record has one link, and a conversation's must work in any browser.
var appLinks = entity[*conversation]{
	name: "app_links", nameIsFree: true, naming: "name", link: "url", brief: []string{"name", "url"},
	doc: "Links that open Discord's own program. Show a conversation's app_link.",
	fields: []field[*conversation]{
		text("id", "ID", "The conversation's id.", func(c *conversation) string { return c.id }),
		text("name", "Name", "", func(*conversation) string { return "Discord" }),
		text("url", "Link", "", func(c *conversation) string { return c.discordLink("discord://-") }),
	},
}

func (h *home) findAppLinks() {
	for _, c := range h.conversations {
		if c.webLink() != "" {
			c.appLink = new(int32(len(h.linked)))
			h.linked = append(h.linked, c)
		}
	}
}

func (c *conversation) webLink() string { return c.discordLink("https://discord.com") }

// discordLink leads to the last request, which the reply follows. It is empty on any other platform.
func (c *conversation) discordLink(site string) string {
	server := c.guild
	if c.chatType == "dm" {
		server = "@me"
	}
	if c.source != "discord" || !snowflake.MatchString(c.channel) || (server != "@me" && !snowflake.MatchString(server)) {
		return ""
	}
	link := site + "/channels/" + server + "/" + c.channel
	if id := c.asked.discordID(); id != "" {
		link += "/" + id
	}
	return link
}

// discordID is the message's own id, where Hermes kept it. Otherwise it is the first id of the message's millisecond,
// for which Discord shows the messages of that time.
func (m message) discordID() string {
	noted := triggeringMessage.FindStringSubmatch(m.content)
	switch {
	case snowflake.MatchString(m.platformID):
		return m.platformID
	case noted != nil:
		return noted[1]
	case m.at > discordEpoch:
		return strconv.FormatInt(int64((m.at-discordEpoch)*1000)<<22, 10)
	default:
		return ""
	}
}
