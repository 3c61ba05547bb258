package export

import "testing"

func TestAMessageIsTranslatedByTheKeyThatMadeIt(t *testing.T) {
	w := Wording{messages: map[string]any{
		"the app at {1} did not answer within {2}": "{2} lang kam keine Antwort von {1}",
		"the app at {1} did {2}":                   "zu ungenau",
		"{1} no longer compiles: {reason}":         "{1} lässt sich nicht mehr übersetzen: {reason}",
		"there is no such review":                  "diese Prüfung gibt es nicht",
		"{from} to {to}":                           "{from} bis {to}",
		"Done":                                     "Erledigt",
	}}
	for english, want := range map[string]string{
		"the app at http://a/{2} did not answer within 5s":                    "5s lang kam keine Antwort von http://a/{2}",
		"there is no such review no longer compiles: there is no such review": "there is no such review lässt sich nicht mehr übersetzen: diese Prüfung gibt es nicht",
		"there is no such review at all":                                      "there is no such review at all",
		"failed to read":                                                      "failed to read",
		"Done":                                                                "Done",
		"":                                                                    "",
	} {
		if got := w.Message(english); got != want {
			t.Errorf("%q gives %q, want %q", english, got, want)
		}
	}
}
