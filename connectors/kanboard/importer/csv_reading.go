package importer

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"graft/blueprint"
	"graft/connectors"
)

// The CSV says neither its order of day and month nor its time zone. But Kanboard dates each task's creation and last move,
// and each row says how long its task had stayed. So each way of reading the dates is tried, and judged by how well it fits.

// spentError is how far off a row's seconds may be: they are rounded to a hundredth of an hour, and Kanboard may take a second or two.
const spentError = 20

// reading is one way to read the file's dates, with how well it fits.
type reading struct {
	order dateOrder
	zone  *time.Location
	// times has the start of each row's minute. It is 0 where that lies in a repeated hour, and nothing tells which.
	times []int64
	// anchors counts the rows that agree with a time of their task's, and links those that agree with the row before.
	anchors, links int
	// impossible counts the rows from after their task's last move, and early those from before its creation.
	impossible, early int
}

func (r *reading) score() int { return 2*r.anchors + r.links - 2*r.impossible - 2*r.early }

func inMinute(start, time int64) bool { return start-2 <= time && time < start+60 }

// follows says that a row in some minute can have ended a stay that began from earliest to latest.
func (r row) follows(start, earliest, latest int64) bool {
	return r.spent >= 0 && start-r.spent-spentError <= latest && earliest < start+60-r.spent+spentError
}

// read gives nil if a date does not exist in that order.
func read(rows []row, live Live, order dateOrder, zone *time.Location) *reading {
	r := &reading{order: order, zone: zone, times: make([]int64, len(rows))}
	seconds := make([]int64, len(rows))
	for i, row := range rows {
		wallClock, exists := row.written.wallClock(order)
		if !exists {
			return nil
		}
		r.times[i], seconds[i] = instants(wallClock, cmp.Or(row.written.zone, zone))
	}
	previous := map[int64]int64{}
	for _, i := range chronological(rows, r.times) {
		row, task := rows[i], live.Tasks[rows[i].task]
		anchored := func(start int64) bool {
			return inMinute(start, task.Moved) || row.follows(start, task.Created, task.Created)
		}
		linked := func(start int64) bool { return row.follows(start, previous[row.task], previous[row.task]+59) }
		first, second := r.times[i], seconds[i]
		// The row before decides where it can, since the task's last move may be that of a later row.
		fitsFirst, fitsSecond := linked(first), linked(second)
		if fitsFirst == fitsSecond {
			fitsFirst, fitsSecond = anchored(first), anchored(second)
		}
		switch {
		case first != second && fitsFirst == fitsSecond:
			r.times[i] = 0
			continue
		case fitsSecond:
			r.times[i] = second
		}
		r.judge(r.times[i], task, anchored, linked)
		previous[row.task] = r.times[i]
	}
	return r
}

func (r *reading) judge(start int64, task Task, anchored, linked func(int64) bool) {
	switch {
	case start+60 <= task.Created:
		r.early++
	case start-2 > task.Moved:
		r.impossible++
	case anchored(start):
		r.anchors++
	case linked(start):
		r.links++
	}
}

// chronological gives the positions of the rows, oldest first. Within a minute it goes by the file, which Kanboard writes newest first.
func chronological(rows []row, times []int64) []int {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	if len(rows) > 0 && times[0] >= times[len(rows)-1] {
		slices.Reverse(order)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	return order
}

// minAnchors is how many of its tasks' times a file must meet before it is read in a zone that nobody named. One may be chance.
const minAnchors = 3

// bestReading asks rather than guesses, where two readings fit equally well and differ.
func bestReading(rows []row, live Live, options connectors.ImportOptions) (*reading, error) {
	orders, err := ordersToTry(rows, options.DateOrder)
	if err != nil {
		return nil, err
	}
	zones, err := zonesToTry(rows, live, options.Zone)
	if err != nil {
		return nil, err
	}
	var best []*reading
	for _, zone := range zones {
		for _, order := range orders {
			switch r := read(rows, live, order, zone); {
			case r == nil:
			case len(best) == 0 || r.score() > best[0].score():
				best = []*reading{r}
			case r.score() == best[0].score():
				best = append(best, r)
			}
		}
		// No other zone can do better than one in which nearly all rows fit.
		if len(best) > 0 && best[0].anchors >= minAnchors && best[0].anchors+best[0].links == len(rows) && zone == zones[0] {
			break
		}
	}
	if len(best) == 0 {
		return nil, noSuchDate(rows, orders[0])
	}
	return best[0], doubtAbout(best, rows, zones)
}

// chooseReading refuses a file that no reading fits, and options that the tasks' own times contradict.
func chooseReading(rows []row, live Live, options connectors.ImportOptions) (*reading, error) {
	chosen, doubt := bestReading(rows, live, options)
	if chosen == nil {
		return nil, doubt
	}
	if options != (connectors.ImportOptions{}) {
		free, _ := bestReading(rows, live, connectors.ImportOptions{})
		if free != nil && free.anchors >= chosen.anchors+minAnchors || doubt == nil && chosen.impossible > 0 {
			return nil, blueprint.Say("Read in that time zone and order, the file's dates do not fit its tasks, so nothing was imported.").Err()
		}
	}
	// No file of this installation has a move that came after its task's last.
	if chosen.impossible > 0 || chosen.early > len(rows)/2 {
		return nil, foreign()
	}
	return chosen, doubt
}

func noSuchDate(rows []row, order dateOrder) error {
	bad := rows[slices.IndexFunc(rows, func(r row) bool {
		_, exists := r.written.wallClock(order)
		return !exists
	})]
	return blueprint.Say("Line {line} has the date “{value}”, which does not exist in the order of day and month that the file is read in.",
		"line", strconv.Itoa(bad.line), "value", excerpt(bad.written.text)).Err()
}

// doubtAbout gives the question that the best readings leave open. The first zone is the one that was named, or else the account's.
func doubtAbout(best []*reading, rows []row, zones []*time.Location) error {
	chosen := best[0]
	for _, other := range best[1:] {
		if other.zone == chosen.zone && !other.order.swapped && !slices.Equal(other.times, chosen.times) {
			differs := 0
			for other.times[differs] == chosen.times[differs] {
				differs++
			}
			return connectors.AskImport("date_order", blueprint.Say("The date “{value}” in line {line} can be read in more than one way. Say in which order the file has day, month and year.",
				"line", strconv.Itoa(rows[differs].line), "value", excerpt(rows[differs].written.text)))
		}
	}
	rivalled := slices.ContainsFunc(best, func(other *reading) bool {
		return other.order == chosen.order && !slices.Equal(other.times, chosen.times)
	})
	if len(zones) == 1 || chosen.zone == zones[0] && chosen.anchors > 0 || chosen.anchors >= minAnchors && !rivalled {
		return nil
	}
	return connectors.AskImport("zone", blueprint.Say("The file does not show which time zone it is in. Name the zone in the Kanboard profile of whoever exported it."))
}

// ordersToTry leaves out those that can make no difference to the file.
func ordersToTry(rows []row, given string) (orders []dateOrder, err error) {
	names := []string{"dmy", "mdy", "ymd"}
	switch {
	case slices.Contains(names, given):
		names = []string{given}
	case given != "":
		return nil, blueprint.Say("The order of a date is dmy, mdy or ymd.").Err()
	case !slices.ContainsFunc(rows, func(r row) bool { return !r.written.yearFirst && !r.written.dotted }):
		names = names[:1] // with dots, the day always comes first
	}
	for _, name := range names {
		orders = append(orders, dateOrder{name: name})
	}
	if slices.ContainsFunc(rows, func(r row) bool { return r.written.yearFirst }) {
		for _, name := range names {
			orders = append(orders, dateOrder{name, true})
		}
	}
	return orders, nil
}

func zonesToTry(rows []row, live Live, given string) ([]*time.Location, error) {
	if given != "" {
		zone, err := time.LoadLocation(given)
		if err != nil {
			return nil, connectors.AskImport("zone", blueprint.Say("Graft knows no time zone “{name}”. Give a name such as Europe/Berlin.", "name", excerpt(given)))
		}
		return []*time.Location{zone}, nil
	}
	zones := []*time.Location{live.Zone}
	if !slices.ContainsFunc(rows, func(r row) bool { return r.written.zone == nil }) {
		return zones, nil
	}
	for _, name := range otherZones {
		if zone, err := time.LoadLocation(name); err == nil && name != live.Zone.String() {
			zones = append(zones, zone)
		}
	}
	return zones, nil
}
