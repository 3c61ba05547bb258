package declared

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"graft/connectors"
	"graft/engine/table"
)

type api struct {
	*httptest.Server
	calls atomic.Int32
}

func serve(t *testing.T, handle http.HandlerFunc) *api {
	a := &api{}
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.calls.Add(1)
		handle(w, r)
	}))
	t.Cleanup(a.Close)
	return a
}

// numbered is a manifest with one entity of ids. It takes the address, and more keys for the entity.
const numbered = `{"url": "%s/api", "secrets": [{"name": "token", "query": "key"}],
	"entities": [{"name": "rows", "path": "/rows", "fields": [{"name": "id", "type": "number"}] %s}]}`

// twoOfFive lists the rows after the first so many.
func twoOfFive(skip int) string {
	var rows []string
	for id := skip + 1; id <= min(skip+2, 5); id++ {
		rows = append(rows, fmt.Sprintf(`{"id": %d}`, id))
	}
	return "[" + strings.Join(rows, ",") + "]"
}

func position(r *http.Request) int {
	at, _ := strconv.Atoi(r.FormValue("at"))
	return at
}

func TestEveryKindOfPagingReadsEveryRow(t *testing.T) {
	orNull := func(at int, next string) string { return map[bool]string{true: next, false: "null"}[at < 4] }
	for keys, answer := range map[string]func(header http.Header, at int) string{
		`, "paging": {"kind": "page", "param": "at"}`:             func(_ http.Header, at int) string { return twoOfFive(2 * (at - 1)) },
		`, "paging": {"kind": "page", "param": "at", "start": 0}`: func(_ http.Header, at int) string { return twoOfFive(2 * at) },
		`, "rows": "d.items", "paging": {"kind": "offset", "param": "at", "total": "n"}`: func(_ http.Header, at int) string {
			return `{"n": 5, "d": {"items": ` + twoOfFive(at%5) + `}}`
		},
		`, "rows": "items", "paging": {"kind": "cursor", "param": "at", "next": "after"}`: func(_ http.Header, at int) string {
			return `{"items": ` + twoOfFive(at) + `, "after": ` + orNull(at, strconv.Itoa(at+2)) + `}`
		},
		`, "rows": "items", "paging": {"kind": "cursor", "param": "at", "next": "items.-1.id", "more": "more"}`: func(_ http.Header, at int) string {
			return fmt.Sprintf(`{"items": %s, "more": %t}`, twoOfFive(at%5), at < 4)
		},
		`, "rows": "items", "paging": {"kind": "next", "next": "next"}`: func(_ http.Header, at int) string {
			return `{"items": ` + twoOfFive(at) + `, "next": ` + orNull(at, fmt.Sprintf(`"/api/rows?at=%d"`, at+2)) + `}`
		},
		``: func(header http.Header, at int) string {
			header.Set("Link", `<?at=0>; rel="first", <?at=`+strconv.Itoa(at+1)+`>; rel=`+orNull(at+1, `"next"`))
			return twoOfFive(at) // each page repeats a row, as when one is added during the read
		},
	} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("key") == testSecret {
				fmt.Fprint(w, answer(w.Header(), position(r)))
			}
		})
		open(t, numbered, server.URL, keys).expect(connectors.Recent, "rows", "id=1,2,3,4,5", "")
	}
}

func TestWhatGoesWrongAfterTheFirstPageIsAGapAndLeaksNothing(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) {})
	linkTo := func(address string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "<"+address+`>; rel="next"`)
			fmt.Fprint(w, "[]")
		}
	}
	body := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
	}
	for _, c := range []struct {
		fault  string
		second http.HandlerFunc
	}{
		{"the error 500", func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.String(), 500) }},
		{"redirects", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+r.URL.String(), http.StatusFound)
		}},
		{"cannot reach", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		{"not granted", linkTo(other.URL + "/api/rows")},
		{"not granted", linkTo("/api-of-another/rows")},
		{"not granted", linkTo("/api/%2e%2e/rows")},
		{"same page twice", linkTo("?at=2")},
		{"same page twice", body(twoOfFive(0))},
		{"not whole JSON", body(`[{"id": 3`)},
		{"not whole JSON", body("")},
		{"has no “[ ]”", body(`{"error": "no"}`)},
		{"“[hidden]” does not fit", body(`[{"id": "` + testSecret + `"}]`)},
		{"counts 9 rows, but gave 2", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Total-Count", "9")
			fmt.Fprint(w, "[]")
		}},
	} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path != "/api/rows":
				t.Errorf("%s was asked for", r.URL.Path)
			case position(r) > 0:
				c.second(w, r)
			default:
				w.Header().Set("Link", "<?at=2&"+r.URL.RawQuery+`>; rel="next"`)
				fmt.Fprint(w, twoOfFive(0))
			}
		})
		s := open(t, numbered, server.URL, "")
		rows := "id="
		if strings.Contains(c.fault, "does not fit") || strings.HasPrefix(c.fault, "counts") { // every page was read
			rows = "id=1,2"
		}
		s.expect(connectors.Recent, "rows", rows, c.fault)
		kept, _ := os.ReadFile(filepath.Join(string(s.dir), stateFile))
		if len(s.read().Snapshot.Gaps) != 1 || strings.Contains(string(kept), "s3cret") || other.calls.Load() > 0 {
			t.Errorf("%s: %d calls went elsewhere, and the cache holds %s", c.fault, other.calls.Load(), kept)
		}
	}
}

func TestPagingThatAManifestMissesIsAGap(t *testing.T) {
	for rest, keys := range map[string]string{
		`"has_more": true`: "", `"links": {"next": "/rows?at=2"}`: "", `"total_count": 5`: "",
		`"nextPageToken": "b"`: `, "paging": {"kind": "cursor", "param": "at", "next": "next_page_token"}`,
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"items": %s, %s}`, twoOfFive(0), rest) })
		if reading := open(t, numbered, server.URL, `, "rows": "items"`+keys).sync(connectors.Recent); len(reading.Snapshot.Gaps) == 0 {
			t.Errorf("two rows beside %s pass for the whole", rest)
		}
	}
}

func TestPagesWithoutEndAreAGap(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `[{"id": %d}]`, position(r)) })
	reading := open(t, numbered, server.URL, `, "paging": {"kind": "page", "param": "at"}`).sync(connectors.Recent)
	if server.calls.Load() != maxRequests || !strings.Contains(faults(reading), "gap: rows has more than") {
		t.Errorf("%d calls gave %q", server.calls.Load(), faults(reading))
	}
}

func TestAFailedSourceKeepsItsRowsWithTheirAgeAndIsLeftInPeace(t *testing.T) {
	var status atomic.Int32
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(status.Load()))
		fmt.Fprint(w, twoOfFive(0))
	})
	s := open(t, numbered, server.URL, "")
	status.Store(http.StatusBadGateway)
	if reading := s.sync(connectors.Recent); len(reading.Snapshot.Loading) == 0 || !reading.AsOf.IsZero() {
		t.Error("a source that was never read shows as an empty table")
	}
	status.Store(http.StatusOK)
	s.expect(connectors.Recent, "rows", "id=1,2", "")
	read := s.now
	s.expect(connectors.Recent, "rows", "id=1,2", "")

	status.Store(http.StatusUnauthorized)
	for range 3 {
		s.now = s.now.Add(2 * time.Minute)
		s.expect(connectors.Recent, "rows", "id=1,2", "refused the secret")
	}
	if server.calls.Load() != 3 || !s.read().AsOf.Equal(read) {
		t.Errorf("there were %d calls, and the rows are of %v", server.calls.Load(), s.read().AsOf)
	}
	status.Store(http.StatusOK)
	s.expect(connectors.Anew, "rows", "id=1,2", "")
}

func TestARequestForEachRowOfAnotherEntity(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.EscapedPath() {
		case "/api/pulls":
			fmt.Fprintf(w, `[{"id": 1, "head": {"sha": "a/b?"}, "url": "javascript:x"}, {"id": 2, "head": {"sha": "gone"}, "url": %q},
				{"id": 3, "head": null}, {"id": 4, "head": {"sha": ".."}}, {"id": 5, "head": {"sha": "a/b?"}}]`, "https://"+r.Header.Get("Authorization"))
		case "/api/commits/a%2Fb%3F/checks":
			fmt.Fprint(w, `[{"name": "lint"}, {"name": "test"}]`)
		case "/api/commits/gone/checks":
			http.NotFound(w, r)
		default:
			t.Errorf("%s was asked for", r.URL)
		}
	})
	s := open(t, `{"url": "%s/api", "secrets": [{"name": "token", "header": "Authorization"}], "entities": [
		{"name": "pulls", "path": "pulls", "link": "url", "fields": [{"name": "id", "type": "number"}, {"name": "sha", "path": "head.sha", "type": "text"}, {"name": "url", "type": "text"}]},
		{"name": "checks", "for_each": {"entity": "pulls", "as": "pull"}, "path": "commits/{sha}/checks", "fields": [{"name": "name", "type": "text"}]}]}`, server.URL)
	onlyPulls := connectors.Need{Fields: []table.FieldName{{Entity: "pulls", Field: "sha"}}}
	if err := s.Sync(t.Context(), onlyPulls, connectors.Recent); err != nil || server.calls.Load() != 1 {
		t.Errorf("the parent alone took %d calls (%v)", server.calls.Load(), err)
	}
	s.expect(connectors.Recent, "checks", "id='1/1','1/2','5/1','5/2' pull=→0,→0,→4,→4 name='lint','test','lint','test'", "gap: ")
	s.expect(connectors.Poll, "pulls", "id=1,2,3,4,5 sha='a/b?','gone',_,'..','a/b?' url='javascript:x','https://[hidden]',_,_,_ "+
		"checks=[→0,→1],_,[],_,[→2,→3] _link=_,'https://[hidden]',_,_,_", "gap: ")
	if server.calls.Load() != 3 {
		t.Errorf("there were %d calls", server.calls.Load())
	}
}

func TestAFieldThatNoRowHasIsAGapUnlessItIsOptional(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `[{"at": 1800000000000}]`) })
	const manifest = `{"url": %q, "entities": [{"name": "rows", "fields": [
		{"name": "at", "type": "time", "written": "milliseconds"}, {"name": "note", "type": "text", "optional": %t}]}]}`
	open(t, manifest, server.URL, false).expect(connectors.Recent, "rows", "id=1 at=2027-01-15T08:00:00Z note=_", "gap: rows has no “note”")
	open(t, manifest, server.URL, true).expect(connectors.Recent, "rows", "id=1 at=2027-01-15T08:00:00Z note=_", "")
}
