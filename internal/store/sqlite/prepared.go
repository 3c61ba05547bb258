package sqlite

import (
	"context"
	"database/sql"
	"sync"
)

// maxPrepared bounds the statements that are kept, in case the text of some query keeps changing.
const maxPrepared = 500

// prepared keeps the statements of queries, since SQLite takes longer to parse a small one than to run it,
// and a team's pages and passes ask the same few hundreds of times a second. Closing a database closes its own.
var prepared = struct {
	sync.Mutex
	statements map[preparedQuery]*sql.Stmt
}{statements: map[preparedQuery]*sql.Stmt{}}

type preparedQuery struct {
	db   *sql.DB
	text string
}

// queryPrepared is QueryContext. Outside a transaction, it parses each query once.
func queryPrepared(ctx context.Context, q Querier, text string, args ...any) (*sql.Rows, error) {
	if db, isDB := q.(*sql.DB); isDB {
		if statement := prepare(ctx, preparedQuery{db, text}); statement != nil {
			return statement.QueryContext(ctx, args...)
		}
	}
	return q.QueryContext(ctx, text, args...)
}

// prepare gives nil if the query must run unprepared, which then reports any fault in it.
func prepare(ctx context.Context, query preparedQuery) *sql.Stmt {
	prepared.Lock()
	statement, full := prepared.statements[query], len(prepared.statements) >= maxPrepared
	prepared.Unlock()
	if statement != nil || full {
		return statement
	}
	statement, err := query.db.PrepareContext(ctx, query.text)
	if err != nil {
		return nil
	}
	prepared.Lock()
	defer prepared.Unlock()
	prepared.statements[query] = statement // one that another goroutine has just made is closed with the database
	return statement
}
