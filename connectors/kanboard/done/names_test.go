package done_test

import (
	"strings"
	"testing"

	"graft/connectors/kanboard/done"
)

func TestANameSaysWhetherItsTasksAreDone(t *testing.T) {
	for want, names := range map[done.Meaning]string{
		done.Finished: `Done; DONE ; Erledigt; Terminé; TERMINÉ; TAMAMLANDI; ΟΛΟΚΛΗΡΩΜΈΝΑ; انجام شده; เสร็จ; Làm xong; 完成; 완료;
			Completed; Closed; Shipped; Released; Done ✅; ✔️ Done; Done!; 5. Done; 5 - Done; [Done]; Done (Q4); Done Q4 2026;
			Done - Sprint 12; Done this week; Done (March); Done / Closed; 完了（2026）; Ｄｏｎｅ; ` + "Termine\u0301",
		done.FinishedIfLast: `Resolved; Live 🚀; Klaar; Gotowe; Listo; Done (needs review); Done: dev; Closed - won't fix; Resolved (Q4)`,
		done.Unfinished: `Not done; Done?; ¿Hecho?; Done ❓; Undone; Almost done; Dev done; Done soon; To be released; Ready to ship; Incomplete;
			Definition of done; Nicht erledigt; Unerledigt; Termine; 未完成; 미완료; Не выполнено; Closed beta; Live testing; Review (done);
			Backlog; Ready; Bereit; Q4; ✅; ;`,
	} {
		for name := range strings.SplitSeq(names, ";") {
			if got := done.MeaningOf(name); got != want {
				t.Errorf("%q means %d, want %d", name, got, want)
			}
		}
	}
}

func FuzzMeaningOf(f *testing.F) {
	f.Add("5. Done (Q4) ✅")
	f.Fuzz(func(t *testing.T, name string) {
		if done.MeaningOf("Not "+name) != done.Unfinished || done.MeaningOf(name+"?") != done.Unfinished {
			t.Errorf("%q counts though it is denied or doubted", name)
		}
	})
}
