package connectors

import (
	"context"
	"io"

	"graft/blueprint"
)

// HistoryImporter adds to an app's recorded history from a file that the app exports.
type HistoryImporter interface {
	// ImportHistory treats the file as untrusted, keeps no copy of it, and changes nothing that it has taken before.
	ImportHistory(ctx context.Context, file io.Reader, options ImportOptions) (*ImportReport, error)
}

// ImportOptions settle what a file leaves open. Neither is needed where its tasks' own times decide.
type ImportOptions struct {
	// Zone is the name of the time zone in which the file's times are written.
	Zone string `json:"zone,omitempty"`
	// DateOrder is dmy, mdy or ymd.
	DateOrder string `json:"date_order,omitempty"`
}

// ImportQuestion is the refusal of a file that can be read in more than one way.
type ImportQuestion struct {
	// Option is the JSON name of the one among ImportOptions that settles it.
	Option string
	error
}

// AskImport makes an ImportQuestion.
func AskImport(option string, sentence blueprint.Message) error {
	return &ImportQuestion{option, sentence.Err()}
}

func (q *ImportQuestion) Unwrap() error { return q.error }

// ImportReport says what an import took from a file, and what it did not.
type ImportReport struct {
	// Projects names those whose history the file held.
	Projects []string `json:"projects"`
	// Changed is false if all that was read had been recorded already.
	Changed bool `json:"changed"`
	// Taken counts what was added, and LeftOut what was not, by the reason.
	Taken   []ImportCount `json:"taken"`
	LeftOut []ImportCount `json:"left_out"`
	// Notes say how the file was understood.
	Notes []blueprint.Message `json:"notes"`
}

// ImportCount is how many there were of something.
type ImportCount struct {
	What  blueprint.Message `json:"what"`
	Count int               `json:"count"`
}

// Tally adds to the count of something in a list. It lists nothing that there was none of.
func Tally(counts *[]ImportCount, what blueprint.Message, n int) {
	for i := range *counts {
		if (*counts)[i].What.Text == what.Text {
			(*counts)[i].Count += n
			return
		}
	}
	if n > 0 {
		*counts = append(*counts, ImportCount{what, n})
	}
}
