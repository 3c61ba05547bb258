// Package page measures the renderer in Chromium, behind the proxy:
//
//	go test ./bench/page -run '^$' -bench . -benchtime 1x
//
// The board is a real Kanboard's when GRAFT_TEST_KANBOARD_URL names one.
package page
