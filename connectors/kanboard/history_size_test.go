package kanboard_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"graft/connectors"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

// Each task has a usual life of ten events, and Graft reads between any two of them, which is what takes the most room.
func TestAnEventTakesLittleRoom(t *testing.T) {
	w := newRecordedWorld(t)
	random := rand.New(rand.NewPCG(1, 2))
	size := func() (bytes int) {
		err := w.options.DB.QueryRow("SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").Scan(&bytes)
		if err != nil {
			t.Fatal(err)
		}
		return bytes
	}
	empty := size()
	for range *historyEdits / 150 {
		var tasks []*site.Task
		for step := range 10 {
			w.clock.Advance(time.Duration(random.IntN(20_000)) * time.Second)
			w.Standin.Edit(func(s *site.Site) {
				e := &site.Editor{Site: s, User: s.Users.Get(sample.Zoe), Now: w.clock.Now(), Listeners: 1}
				for i := range 60 {
					if step == 0 {
						title := fmt.Sprint("Make the login page work on a small screen ", random.Int32())
						tasks = append(tasks, e.Create(s.Projects.Get(w.project.ID), site.Task{Fields: site.Fields{Title: title}}, []string{"web"}))
						continue
					}
					liveOneStep(e, tasks[i], step, w.project.Columns)
				}
			})
			w.step()
			w.record(connectors.Anew)
		}
	}
	events := len(w.recorded().Events)
	each := (size() - empty) / events
	t.Logf("%d events take %d bytes each", events, each)
	if each > 150 {
		t.Errorf("an event takes %d bytes", each)
	}
}

func liveOneStep(e *site.Editor, t *site.Task, step int, columns []int64) {
	fields := t.Fields
	switch step {
	case 1:
		fields.OwnerID = sample.Dana
		e.Update(t, fields, map[string]any{"owner_id": fields.OwnerID})
	case 2, 6:
		fields.Due = e.Now.Unix() + 1e6
		e.Update(t, fields, map[string]any{"date_due": fields.Due})
	case 3:
		fields.Score = 5
		e.Update(t, fields, map[string]any{"score": fields.Score})
	case 4, 5, 8:
		e.Move(t, columns[min(step-3, 3)], 0, 1)
	case 7:
		e.Comment(t, site.Comment{Text: "Done soon", Visibility: "app-user"})
	default:
		e.Close(t)
	}
}
