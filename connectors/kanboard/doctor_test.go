package kanboard_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

func requireFinding(t *testing.T, findings []connectors.Finding, level connectors.Level, subject, says string) {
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
		requireFinding(t, findings, connectors.Fine, "Login", "Dana Whitfield (dana) on Kanboard")
		requireFinding(t, findings, connectors.Fine, "Projects", "active")
		requireFinding(t, findings, connectors.Fine, "Done columns", "Done")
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
	requireFinding(t, findings, connectors.Warning, "Project", "Billing & Invoices cannot be read")
	requireFinding(t, findings, connectors.Warning, "Done columns", `Website Relaunch (ends in "Invoiced")`)
	requireFinding(t, findings, connectors.Warning, "Cost per call", "reader token")
	requireFinding(t, findings, connectors.Warning, "Cost per call", "two-factor login skips the hash, but each call still writes")
	requireFinding(t, findings, connectors.Fine, "Logins", "reset your count of failed logins")
	requireFinding(t, findings, connectors.Warning, "Clock", "differ by")
}

func TestDoctorTriesAWrongTokenOnce(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	findings := newReader(t, k, func(o *kanboard.Options) { o.Account.Token = "wrong-token" }).Diagnose(t.Context())
	requireFinding(t, findings, connectors.Failure, "Login", "My profile > API")
	if requests := k.Standin.Counts().Requests; requests != 1 {
		t.Errorf("%d requests", requests)
	}
}

func TestDoctorNamesAWrongAddress(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	other := httptest.NewServer(http.NotFoundHandler())
	at := func(address string) []connectors.Finding {
		return newReader(t, k, func(o *kanboard.Options) { o.Account.URL = address }).Diagnose(t.Context())
	}
	requireFinding(t, at(other.URL), connectors.Failure, "Address", "sub-path")
	requireFinding(t, at(strings.Replace(other.URL, "http", "https", 1)), connectors.Failure, "Connection", "does not speak HTTPS")
	other.Close()
	requireFinding(t, at(other.URL), connectors.Failure, "Connection", "that it is running")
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
		requireFinding(t, findings, connectors.Fine, "Login", "Kanboard "+version)
		if warned := slices.ContainsFunc(findings, func(f connectors.Finding) bool { return f.Subject == "Release" }); warned != tooOld {
			t.Errorf("%s: %+v", version, findings)
		}
	}
}

func TestDoctorWarnsAUserWithNoProjects(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	admin := newReader(t, k, func(o *kanboard.Options) { o.Account.User, o.Account.Token = k.Admin().User, k.Admin().Token })
	requireFinding(t, admin.Diagnose(t.Context()), connectors.Warning, "Projects", "even an administrator")
}
