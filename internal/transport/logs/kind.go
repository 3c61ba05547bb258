package logs

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"modernc.org/sqlite"

	"graft/blueprint"
)

// plainErrors are those whose text is fixed.
var plainErrors = []error{context.Canceled, context.DeadlineExceeded, os.ErrDeadlineExceeded, io.EOF, io.ErrUnexpectedEOF, sql.ErrNoRows}

// kindOf describes a value in words that are fixed in a program's source. An error's own text may quote a task, an address or a token.
func kindOf(value any) string {
	err, isError := value.(error)
	if !isError {
		return fmt.Sprintf("%T", value)
	}
	kinds := causesOf(err)
	if sentence := blueprint.SentenceOf(err); sentence != nil {
		kinds = append([]string{sentence.Template}, kinds...)
	}
	return strings.Join(slices.Compact(kinds), "; ")
}

// causesOf names the errors at the ends of an error's chains.
func causesOf(err error) (kinds []string) {
	switch cause := err.(type) { //nolint:errorlint // this is what walks the chain
	case interface{ LogText() string }:
		return []string{cause.LogText()}
	case syscall.Errno:
		return []string{cause.Error()}
	case *sqlite.Error:
		return []string{"SQLite: " + sqlite.ErrorCodeString[cause.Code()&0xff]}
	case interface{ Unwrap() []error }:
		for _, inner := range cause.Unwrap() {
			kinds = append(kinds, causesOf(inner)...)
		}
		return kinds
	case interface{ Unwrap() error }:
		if cause.Unwrap() != nil {
			return causesOf(cause.Unwrap())
		}
	}
	if slices.Contains(plainErrors, err) {
		return []string{err.Error()}
	}
	return []string{fmt.Sprintf("%T", err)}
}
