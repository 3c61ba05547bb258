package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Each folder of testdata/stored was written by a released Graft, on the sample, and is never edited:
// its home, an export, and what the commands printed then.
func TestWhatAReleasedGraftStoredOpensWhole(t *testing.T) {
	t.Parallel()
	formats, _ := filepath.Glob("testdata/stored/*")
	if len(formats) == 0 {
		t.Fatal("no stored format")
	}
	for _, folder := range formats {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			u := newUser(t, nil)
			if err := os.CopyFS(u.home, os.DirFS(filepath.Join(folder, "home"))); err != nil {
				t.Fatal(err)
			}
			graft := func(args ...string) string {
				return u.ok(append([]string{"--sample", "--now", "2027-01-04T09:00:00Z"}, args...)...)
			}
			for _, then := range (value{Raw: u.document(filepath.Join(folder, "printed.json"))}).List() {
				var args []string
				for _, arg := range then.Get("command").List() {
					args = append(args, arg.String())
				}
				want := then.Get("output").Raw
				if diff := cmp.Diff(want, sameKeys(u.parse(graft(args...)).Raw, want)); diff != "" {
					t.Errorf("graft %s:\n%s", args, diff)
				}
			}

			graft("features", "import", filepath.Join(folder, "export.json"))
			if stored, imported := graft("show", "theirs", "--csv", "work"), graft("show", "theirs-2", "--csv", "work"); stored != imported {
				t.Errorf("the stored feature shows\n%s\nand its export\n%s", stored, imported)
			}
			exported := u.document(filepath.Join(folder, "export.json"))
			if diff := cmp.Diff(exported, sameKeys(u.parse(graft("features", "export", "theirs")).Raw, exported)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// sameKeys cuts got down to the keys of want, since a later Graft may print more.
func sameKeys(got, want any) any {
	switch want := want.(type) {
	case map[string]any:
		cut := map[string]any{}
		for key := range want {
			cut[key] = sameKeys(value{Raw: got}.Get(key).Raw, want[key])
		}
		return cut
	case []any:
		items := value{Raw: got}.List()
		if len(items) != len(want) {
			return fmt.Sprint(len(items), " items")
		}
		cut := make([]any, len(want))
		for i := range want {
			cut[i] = sameKeys(items[i].Raw, want[i])
		}
		return cut
	default:
		return got
	}
}
