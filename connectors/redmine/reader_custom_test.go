package redmine_test

import (
	"fmt"
	"strings"
	"testing"

	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
)

func TestCustomFieldsGiveNamesInPlaceOfIDs(t *testing.T) {
	for _, role := range []int64{standin.Developer, standin.Reporter} {
		r := newReader(t, standin.Team)
		r.server.Edit(func(s *site.Site) {
			s.Projects.Get(standin.Website).Members[standin.Dana] = role
			s.CustomFields.Get(standin.Customer).Format = "user"
			s.CustomFields.Get(standin.Platforms).Format = "enumeration"
			s.CustomFields.Add(site.CustomField{Record: site.Record{Name: "Found in"}, Format: "version"})
		})
		for range 20 {
			r.create(standin.Website, site.Change{"subject": "Bug", "cf_1": "2", "cf_2": fmt.Sprint(standin.Dana), "cf_3": "1" + site.Separator + "3", "cf_5": "2"})
		}
		expect := func(want string) {
			t.Helper()
			r.expect(want, `"from": "tasks", "where": "id == 1", "compute": [{"as": "a", "expr": "custom['Points']"}, {"as": "b", "expr": "custom['Customer']"},
				{"as": "c", "expr": "custom['Platforms']"}, {"as": "d", "expr": "custom['Found in']"}]`, "a", "b", "c", "d")
		}
		pages := 0
		for path, count := range r.requestsOf(func() { expect("2|Dana Whitfield|Web, Android|1.1") }) {
			if !strings.HasSuffix(path, ".json") {
				pages += count
			}
		}
		if pages != 4 {
			t.Errorf("four fields took %d pages", pages)
		}
		r.update(1, site.Change{"cf_2": fmt.Sprint(standin.Sean), "cf_3": "2"})
		expect("2|Seán O'Brien|iOS|1.1")
	}
}
