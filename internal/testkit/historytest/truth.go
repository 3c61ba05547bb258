package historytest

// Flow is what follows from a task's states up to a time. A time of 0 is none.
type Flow struct {
	Began, Finished, Closed, Moved int64
	Back, Slipped                  float64
}

// Flow goes through the states one by one, and shares no code with what it is compared with.
func (t *Task) Flow(until int64) Flow {
	f := Flow{Moved: t.States[0].From}
	for i, s := range t.States[1:] {
		before := t.States[i]
		if s.From > until {
			break
		}
		if f.Began == 0 && s.Stage != Backlog {
			f.Began = s.From
		}
		if s.IsDone() != before.IsDone() {
			f.Finished = timeIf(s.IsDone(), s.From)
		}
		if s.Closed != before.Closed {
			f.Closed = timeIf(s.Closed, s.From)
		}
		if s.Column() != before.Column() || s.Lane != before.Lane {
			f.Moved = s.From
		}
		if s.Project == before.Project && s.Stage < before.Stage {
			f.Back++
		}
		if before.Due != 0 && s.Due > before.Due {
			f.Slipped++
		}
	}
	return f
}

func timeIf(condition bool, time int64) int64 {
	if condition {
		return time
	}
	return 0
}

// Stay is a time in one column, with the last state that the task had there. Left is 0 while it is there.
type Stay struct {
	Entered, Left int64
	Last          State
}

// Stays lists a task's stays in order.
func (t *Task) Stays() (stays []Stay) {
	for i, s := range t.States {
		if i == 0 || s.Column() != t.States[i-1].Column() {
			if i > 0 {
				stays[len(stays)-1].Left = s.From
			}
			stays = append(stays, Stay{Entered: s.From, Left: t.Deleted})
		}
		stays[len(stays)-1].Last = s
	}
	return stays
}
