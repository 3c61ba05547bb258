package history

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"graft/blueprint"
)

// A task's data is a version byte, then its members in the order of codec.task. Numbers are varints, a time is its
// distance from the time before it, and a text that comes again is only its number. The evidence comes last, and is packed.
// That is what keeps an event small.
const encodingVersion = 1

var errDamaged = errors.New("a task's recorded history is damaged; restore a backup, or run `graft history forget`")

// storedKinds gives each kind its number. Only add to its end.
var storedKinds = []Kind{"", Created, Changed, Closed, Reopened, Deleted, Commented}

func encodeTask(t *task) []byte {
	c := codec{writing: true, data: []byte{encodingVersion}, numbers: map[string]int{}, clock: t.created}
	c.task(t, true)
	return c.data
}

// decodeTask fills in a task whose columns have been read.
func decodeTask(t *task, data []byte, withEvidence bool) error {
	if len(data) == 0 || data[0] != encodingVersion {
		return errDamaged
	}
	c := codec{data: data[1:], clock: t.created}
	c.task(t, withEvidence)
	if c.failed {
		return errDamaged
	}
	return nil
}

// codec writes or reads, so that one function describes each type for both.
type codec struct {
	writing, failed bool
	data            []byte
	clock           int64
	texts           []string       // read so far
	numbers         map[string]int // of the texts written so far
}

func (c *codec) task(t *task, withEvidence bool) {
	c.flags(&t.deleted, &t.bornWatched, &t.missing)
	c.id(&t.creator)
	unsigned(c, &t.lastID)
	unsigned(c, &t.given)
	c.values(&t.values, nil)
	list(c, &t.events, c.event)
	list(c, &t.known, c.span)
	list(c, &t.hours, c.timeEntry)
	if !withEvidence {
		return
	}
	if c.writing {
		start := len(c.data)
		c.evidence(t)
		c.data = append(c.data[:start], pack(c.data[start:])...)
		return
	}
	unpacked, err := unpack(c.data)
	c.data, c.failed = unpacked, c.failed || err != nil
	c.evidence(t)
}

func (c *codec) evidence(t *task) {
	last := slices.Clone(t.values)
	list(c, &t.evidence, func(s *sighting) {
		c.sighting(s, last)
		for field := range filled(s.values).all() {
			last = with(last, field, s.values[field])
		}
	})
}

func (c *codec) event(e *event) {
	field, length := e.field+1, e.at-e.since
	unsigned(c, &e.id)
	c.id(&e.project)
	c.kind(&e.kind)
	unsigned(c, &field)
	c.time(&e.at)
	c.signed(&length)
	c.id(&e.by)
	if field == 0 {
		c.text(&e.audience)
	} else {
		c.value(&e.before)
		c.value(&e.after)
	}
	c.failed = c.failed || field < 0 || field > maxFields
	e.field, e.since = field-1, e.at-length
}

func (c *codec) span(s *knownSpan) {
	c.period(&s.period)
	unsigned(c, &s.fields)
	unsigned(c, &s.follows)
	if s.follows != 0 {
		c.flags(&s.closed)
	}
}

func (c *codec) timeEntry(e *TimeEntry) {
	unsigned(c, &e.ID)
	c.id(&e.User)
	c.time(&e.At)
	c.float(&e.Hours)
	c.flags(&e.Exact)
}

func (c *codec) sighting(s *sighting, last []Value) {
	unsigned(c, &s.kind)
	c.flags(&s.running, &s.whole, &s.newPart)
	c.period(&s.period)
	c.id(&s.project)
	c.values(&s.values, last)
	c.stamps(&s.stamps)
	switch s.kind {
	case seen:
		c.near(&s.order, s.From*1000)
		unsigned(c, &s.fields)
		c.period(&s.last)
		c.near(&s.lastOrder, s.last.From*1000)
	case notYet, absent:
		unsigned(c, &s.order)
		unsigned(c, &s.ended)
		unsigned(c, &s.fate)
	case reported:
		unsigned(c, &s.order)
		c.kind(&s.event)
		c.id(&s.by)
		c.text(&s.audience)
		unsigned(c, &s.changed)
		unsigned(c, &s.touched)
		c.values(&s.before, nil)
		c.stamps(&s.stampsBefore)
		c.time(&s.complete)
		unsigned(c, &s.part)
		if s.part != 0 {
			c.float(&s.hours)
		}
	case logged:
		c.id(&s.by)
		c.float(&s.hours)
	}
}

// values leaves out those that are as in last.
func (c *codec) values(values *[]Value, last []Value) {
	known, same := filled(*values), fieldSet(0)
	for field := range known.all() {
		if (*values)[field] == at(last, field) {
			same |= only(field)
		}
	}
	differing := known &^ same
	unsigned(c, &known)
	if known != 0 {
		unsigned(c, &differing)
	}
	for field := range known.all() {
		value := at(last, field)
		if differing.has(field) {
			value = at(*values, field)
			c.value(&value)
		}
		if !c.writing {
			*values = with(*values, field, value)
		}
	}
}

// stamps stores each distinct time once, with the fields that have it.
func (c *codec) stamps(stamps *[]int64) {
	type group struct {
		time   int64
		fields fieldSet
	}
	var groups []group
	for field := range filled(*stamps).all() {
		i := slices.IndexFunc(groups, func(g group) bool { return g.time == (*stamps)[field] })
		if i < 0 {
			i, groups = len(groups), append(groups, group{time: (*stamps)[field]})
		}
		groups[i].fields |= only(field)
	}
	list(c, &groups, func(g *group) {
		c.time(&g.time)
		unsigned(c, &g.fields)
		for field := range g.fields.all() {
			*stamps = with(*stamps, field, g.time)
		}
	})
}

func (c *codec) value(v *Value) {
	present, missing, hasNumber, hasText := v.State == Present, v.State == Missing, v.Number != 0, v.Text != ""
	c.flags(&present, &missing, &hasNumber, &hasText)
	switch {
	case present:
		v.State = Present
	case missing:
		v.State = Missing
	}
	if hasNumber {
		c.float(&v.Number)
	}
	if hasText {
		c.text(&v.Text)
	}
}

// id writes a number doubled, and 1 before a text.
func (c *codec) id(id *blueprint.ID) {
	code, text := id.Number()*2, id.Text()
	if text != "" {
		code = 1
	}
	unsigned(c, &code)
	if code == 1 {
		c.text(&text)
		*id = blueprint.TextID(text)
	} else {
		*id = blueprint.NumberID(code / 2)
	}
}

// float writes a whole number doubled, and 1 before the bits of any other.
func (c *codec) float(number *float64) {
	code, raw := int64(1), math.Float64bits(*number)
	if *number == math.Trunc(*number) && math.Abs(*number) < 1<<53 {
		code = int64(*number) * 2
	}
	c.signed(&code)
	if code == 1 {
		unsigned(c, &raw)
		*number = math.Float64frombits(raw)
	} else {
		*number = float64(code / 2)
	}
}

// text writes twice the number of a text that came before, or else twice its length plus 1, and its bytes.
func (c *codec) text(text *string) {
	if c.writing {
		number, repeated := c.numbers[*text]
		if repeated {
			c.data = binary.AppendUvarint(c.data, uint64(number)*2)
			return
		}
		c.numbers[*text] = len(c.numbers)
		c.data = append(binary.AppendUvarint(c.data, uint64(len(*text))*2+1), *text...)
		return
	}
	var code uint64
	unsigned(c, &code)
	switch n := code / 2; {
	case code%2 == 0 && n < uint64(len(c.texts)):
		*text = c.texts[n]
	case code%2 == 1 && n <= uint64(len(c.data)):
		*text, c.data = string(c.data[:n]), c.data[n:]
		c.texts = append(c.texts, *text)
	default:
		c.failed = true
	}
}

func (c *codec) kind(kind *Kind) {
	number := slices.Index(storedKinds, *kind)
	unsigned(c, &number)
	*kind = at(storedKinds, number)
}

func (c *codec) period(p *period) {
	c.time(&p.From)
	c.time(&p.To)
}

// time writes 0 for none, and otherwise twice the distance plus 1.
func (c *codec) time(time *int64) {
	var code int64
	if *time != 0 {
		code = (*time-c.clock)*2 + 1
	}
	c.signed(&code)
	if code != 0 {
		c.clock += code >> 1
		*time = c.clock
	}
}

// near writes a number as its distance from another.
func (c *codec) near(number *int64, other int64) {
	distance := *number - other
	c.signed(&distance)
	*number = other + distance
}

func (c *codec) flags(flags ...*bool) {
	var set fieldSet
	for i, flag := range flags {
		if *flag {
			set |= only(i)
		}
	}
	unsigned(c, &set)
	for i, flag := range flags {
		*flag = set.has(i)
	}
}

func (c *codec) signed(number *int64) {
	zigzag := uint64(*number<<1) ^ uint64(*number>>63)
	unsigned(c, &zigzag)
	*number = int64(zigzag>>1) ^ -int64(zigzag&1)
}

func unsigned[N ~int | ~int64 | ~uint8 | ~uint64](c *codec, number *N) {
	if c.writing {
		c.data = binary.AppendUvarint(c.data, uint64(*number))
		return
	}
	value, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.failed, c.data = true, nil
		return
	}
	*number, c.data = N(value), c.data[size:]
}

func list[T any](c *codec, items *[]T, item func(*T)) {
	count := uint64(len(*items))
	unsigned(c, &count)
	if !c.writing && count > 0 {
		if count > uint64(len(c.data)) {
			c.failed, c.data = true, nil
			return
		}
		*items = make([]T, count)
	}
	for i := range *items {
		item(&(*items)[i])
	}
}
