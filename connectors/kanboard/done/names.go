// Package done knows which columns of a board hold finished work: by their names, or by the owner's choice.
package done

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Meaning is what a column's name says about its tasks.
type Meaning int

// The meanings, from the weakest.
const (
	Unfinished Meaning = iota
	// FinishedIfLast is a name that is also given to earlier steps, such as Resolved.
	FinishedIfLast
	Finished
)

// Accents tell words apart: the French "Terminé" is done, and the German "Termine" is appointments.
var finishedNames = setOf(
	// What Kanboard calls the last column of a new board, in each of its languages.
	"Done", "منجز", "Готови", "Gotovo", "Fet", "Dokončeno", "Færdig", "Erledigt", "Ολοκληρωμένα", "Hecho", "انجام شده", "Tehty",
	"Terminé", "Kész", "Selesai", "Fatto", "완료", "Направено", "Utført", "Afgerond", "Zakończone", "Feito", "Finalizado",
	"Finalizat", "Выполнено", "Dokončené", "Slutfört", "เสร็จ", "Tamamlandı", "Завершені", "Làm xong", "完成",
	// What people rename it to.
	"Complete", "Completed", "Closed", "Finished", "Shipped", "Released", "Delivered",
	"Abgeschlossen", "Geschlossen", "Fertig", "Terminée", "Terminés", "Terminées", "Fait", "Fini", "Fermé", "Livré",
	"Terminado", "Completado", "Cerrado", "Concluído", "Fechado", "Completato", "Chiuso", "Gedaan", "Voltooid", "Gesloten",
	"Zrobione", "Hotovo", "Ferdig", "Bitti", "Ολοκληρωμενα", "Сделано", "Завершено", "Закрыто", "Виконано", "完了", "已完成", "مكتمل",
)

var lastNames = setOf(
	"Resolved", "Live", "Deployed", "Published", "Fixed", "In production", "Gelöst", "Résolu", "Resuelto", "Resolvido",
	// These mean both "done" and "ready". Kanboard gives most of them to a new board's second column.
	"Klaar", "Gereed", "Klar", "Klart", "Valmis", "Gotowe", "Listo", "Pronto", "Готово",
)

// periodWords say when tasks were done, as in "Done this week". So does a number.
var periodWords = setOf(strings.Fields(`today yesterday this last week month quarter year sprint q h v w kw
	january february march april may june july august september october november december
	jan feb mar apr jun jul aug sep oct nov dec`)...)

var (
	word      = regexp.MustCompile(`\pL[\pL\pM]*|\pN+`)
	number    = regexp.MustCompile(`^\pN`)
	numbering = regexp.MustCompile(`^\PL+`)
	remark    = regexp.MustCompile(`[(\[:/|,&–—]| - `)
)

// MeaningOf reads a column's name, whatever its case, numbering or emoji. A remark may follow: one that names a period
// changes nothing, and any other, as in "Done (needs review)", leaves it to the column's place.
func MeaningOf(name string) Meaning {
	meaning, known := meanings.Load(name)
	if !known {
		meaning, _ = meanings.LoadOrStore(name, meaningOfName(name))
	}
	return meaning.(Meaning)
}

// meanings is by name. Every poll asks about each project's last column, and boards have few names between them.
var meanings sync.Map

func meaningOfName(name string) Meaning {
	name = fold(name)
	if strings.ContainsAny(name, "?¿؟❓❔") {
		return Unfinished
	}
	parts := remark.Split(numbering.ReplaceAllString(name, ""), -1)
	meaning := meaningOfPhrase(parts[0])
	for _, part := range parts[1:] {
		if len(withoutPeriod(part)) > 0 && meaningOfPhrase(part) == Unfinished {
			meaning = min(meaning, FinishedIfLast)
		}
	}
	return meaning
}

func meaningOfPhrase(phrase string) Meaning {
	key := strings.Join(withoutPeriod(phrase), " ")
	switch {
	case finishedNames[key]:
		return Finished
	case lastNames[key]:
		return FinishedIfLast
	default:
		return Unfinished
	}
}

// withoutPeriod gives a phrase's words, up to any period that it ends in.
func withoutPeriod(phrase string) []string {
	words := word.FindAllString(phrase, -1)
	for i, w := range slices.Backward(words) {
		if !periodWords[w] && !number.MatchString(w) {
			return words[:i+1]
		}
	}
	return nil
}

// fold also joins Turkish's two letters i, whose capitals do not fold back to them.
func fold(name string) string {
	return strings.ReplaceAll(cases.Fold().String(norm.NFKC.String(name)), "ı", "i")
}

func setOf(names ...string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[fold(name)] = true
	}
	return set
}
