package kanboard_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

func requireFinding(t *testing.T, findings []kanboard.Finding, level kanboard.Level, subject, says string) {
	t.Helper()
	for _, f := range findings {
		if f.Level == level && f.Subject == subject && strings.Contains(f.Message+" "+f.Advice, says) {
			return
		}
	}
	t.Errorf("no %s about %s that says %q in %+v", level, subject, says, findings)
}

func TestContractDoctorFindsNoFailureInASoundSetUp(t *testing.T) {
	onEveryKanboard(t, func(t *testing.T, k *kanboardtest.Target) {
		findings := newReader(t, k).Diagnose(t.Context())
		requireFinding(t, findings, kanboard.Fine, "Login", "Dana Whitfield (dana) on Kanboard")
		requireFinding(t, findings, kanboard.Fine, "Projects", "active")
		requireFinding(t, findings, kanboard.Fine, "Done columns", "Done")
	})
}

func TestDoctorNamesWhatAViewWouldMeet(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{Now: func() time.Time { return time.Now().Add(time.Hour) }})
	k.Standin.Edit(func(s *site.Site) {
		s.Projects.Get(sample.Billing).Members[sample.Dana] = "custom"
		columns := s.Projects.Get(sample.Website).Columns
		columns[len(columns)-1].Title = "Invoiced"
	})
	k.Standin.SetFaults(func(r api.Request) standin.Fault {
		if r.Batch && r.Calls()[0].Method == "getVersion" {
			return standin.Fault{Delay: 300 * time.Millisecond}
		}
		return standin.Fault{}
	})
	findings := newReader(t, k).Diagnose(t.Context())
	requireFinding(t, findings, kanboard.Warning, "Project", "Billing & Invoices cannot be read")
	requireFinding(t, findings, kanboard.Warning, "Done columns", `Website Relaunch (ends in "Invoiced")`)
	requireFinding(t, findings, kanboard.Warning, "Cost per call", "two-factor")
	requireFinding(t, findings, kanboard.Warning, "Clock", "differ by")
}

func TestDoctorTriesAWrongTokenOnce(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	findings := newReader(t, k, func(o *kanboard.Options) { o.Account.Token = "wrong-token" }).Diagnose(t.Context())
	requireFinding(t, findings, kanboard.Failure, "Login", "My profile > API")
	if requests := k.Standin.Counts().Requests; requests != 1 {
		t.Errorf("%d requests", requests)
	}
}

func TestDoctorNamesAWrongAddress(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	other := httptest.NewServer(http.NotFoundHandler())
	at := func(address string) []kanboard.Finding {
		return newReader(t, k, func(o *kanboard.Options) { o.Account.URL = address }).Diagnose(t.Context())
	}
	requireFinding(t, at(other.URL), kanboard.Failure, "Address", "sub-path")
	requireFinding(t, at(strings.Replace(other.URL, "http", "https", 1)), kanboard.Failure, "Connection", "does not speak HTTPS")
	other.Close()
	requireFinding(t, at(other.URL), kanboard.Failure, "Connection", "that it is running")
}

func TestDoctorWarnsOfTooOldARelease(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{Dialect: api.Strings})
	for version, tooOld := range map[string]bool{"1.2.9": true, "v1.2.13": true, "1.2.14": false, "1.2.100": false, "main": false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := httptest.NewRecorder()
			k.Standin.ServeHTTP(reply, r)
			fmt.Fprint(w, strings.ReplaceAll(reply.Body.String(), "1.2.30", version))
		}))
		findings := newReader(t, k, func(o *kanboard.Options) { o.Account.URL = server.URL }).Diagnose(t.Context())
		server.Close()
		requireFinding(t, findings, kanboard.Fine, "Login", "Kanboard "+version)
		if warned := slices.ContainsFunc(findings, func(f kanboard.Finding) bool { return f.Subject == "Release" }); warned != tooOld {
			t.Errorf("%s: %+v", version, findings)
		}
	}
}

func TestDoctorWarnsAUserWithNoProjects(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	admin := newReader(t, k, func(o *kanboard.Options) { o.Account.User, o.Account.Token = k.Admin().User, k.Admin().Token })
	requireFinding(t, admin.Diagnose(t.Context()), kanboard.Warning, "Projects", "even an administrator")
}
