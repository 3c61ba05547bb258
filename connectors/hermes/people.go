package hermes

import "cmp"

// person is someone who has talked to Hermes on a messaging platform.
type person struct {
	id, name, platform string
	row                int32
	mine               bool
}

var people = entity[*person]{
	name: "people", nameIsFree: true, naming: "name", brief: []string{"name", "platform", "mine"},
	doc: "Those who began a conversation on a messaging platform. To give them labels, join an own table with a row for each.",
	fields: []field[*person]{
		text("id", "ID", "PLATFORM:USER_ID.", func(p *person) string { return p.id }),
		text("name", "Name", "The name they go by; only the id where their text is withheld.", func(p *person) string { return p.name }),
		text("platform", "Where", "", func(p *person) string { return p.platform }),
		flag("mine", "Mine", "The owner. Always true when no owner is set.", func(p *person) bool { return p.mine }),
	},
}

// findPeople gives each person the name of their newest conversation.
func (h *home) findPeople() {
	known := map[string]*person{}
	for _, c := range h.conversations {
		if c.user == "" {
			continue
		}
		id := c.source + ":" + c.user
		if known[id] == nil {
			known[id] = &person{id: id, name: id, platform: c.source, mine: h.owner.holds(c.source, c.user)}
			h.people = append(h.people, known[id])
		}
		c.person = known[id]
		if c.person.mine {
			c.person.name = cmp.Or(opening(c.userName), c.person.name)
		}
	}
	for row, p := range byID(h.people, func(p *person) string { return p.id }) {
		p.row = int32(row)
	}
}
