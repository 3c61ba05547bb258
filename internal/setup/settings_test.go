package setup_test

import (
	"testing"

	"graft/connectors/kanboard"
	"graft/internal/setup"
)

func TestAPastedNameOrTokenIsTrimmedAndKeepsTheSavedAccount(t *testing.T) {
	saved := kanboard.Account{URL: "https://kanboard.example.com/", User: "zo\u00eb", Token: "secret"}
	for _, given := range []kanboard.Account{
		{User: " zo\u00eb\n"}, {User: "zoe\u0308"}, {User: "\u200bzoe\u0308\u00a0"}, {Token: "\ufeffsecret\r\n"}, {Token: "\u200b"},
		{URL: "\u202ahttps://kanboard.example.com/\u202c "},
	} {
		if got := setup.Override(saved, given); got.URL != saved.URL || got.User != saved.User || got.Token != saved.Token {
			t.Errorf("%+q gave %+q", []string{given.URL, given.User, given.Token}, []string{got.URL, got.User, got.Token})
		}
	}
	if got := setup.Override(saved, kanboard.Account{User: "zoe"}); got.Token != "" {
		t.Error("another user got the saved token")
	}
}
