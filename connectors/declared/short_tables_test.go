package declared

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"graft/connectors"
)

func TestOnePageOfAReplyNeverPassesForAllItsRows(t *testing.T) {
	for beside, isShort := range map[string]bool{
		`"startAt": 0, "maxResults": 2, "total": 5`: true,
		`"meta": {"current_page": 1, "total": 5}`:   true,
		`"totalElements": 5`:                        true,
		`"pagination": {"total_pages": 3}`:          true,
		`"isLast": false`:                           true,
		`"paging": {"next": {"after": "2"}}`:        true,
		`"_links": {"next": {"href": "/api/rows"}}`: true,
		`"nextRecordsUrl": "/api/rows"`:             true,
		`"total": 120`:                              false, // a sum of money
		`"page": 1, "total": 2, "total_pages": 1`:   false,
		`"isLast": true, "next": {"cursor": null}`:  false,
		`"owner": {"repos": {"total_count": 9}}`:    false,
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"items": %s, %s}`, twoOfFive(0), beside)
		})
		if fault := faults(open(t, numbered, server.URL, `, "rows": "items"`).sync(connectors.Recent)); (fault != "") != isShort {
			t.Errorf("beside %s, the fault is %q", beside, fault)
		}
	}
}

func TestAStrayQuoteSwallowsNoRows(t *testing.T) {
	file := tempFile(t, "Item,Count\n5\" disk,1\n\"Best\" buy,2\nCable,3\n")
	if _, _, err := Infer(t.Context(), "rows", Manifest{File: file}); err == nil || !strings.Contains(err.Error(), "Line 3") {
		t.Errorf("the error is %v", err)
	}
}

func TestWhatSurroundsATableIsNoRowOfIt(t *testing.T) {
	for file, rows := range map[string]string{
		",a,b\r\r\n0,x,1\r\r\n1,y,2\r\r\n": "id=1,2 column_1=0,1 a='x','y' b=1,2", // as Python writes it on Windows
		"```csv\na,b\nx,1\ny,2\n```\n":     "id=1,2 a='x','y' b=1,2",
	} {
		s, _ := openFile(t, Manifest{File: tempFile(t, file)})
		s.expect(connectors.Recent, "rows", rows, "")
	}
}
