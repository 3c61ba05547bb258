package setup_test

import (
	"testing"

	"graft/internal/setup"
)

var kanboard = setup.Apps()[0]

func TestAPastedNameOrTokenIsTrimmedAndKeepsTheSavedAccount(t *testing.T) {
	saved := setup.Account{URL: "https://kanboard.example.com/", User: "zo\u00eb", Token: "secret"}
	for _, given := range []setup.Account{
		{User: " zo\u00eb\n"}, {User: "zoe\u0308"}, {User: "\u200bzoe\u0308\u00a0"}, {Token: "\ufeffsecret\r\n"}, {Token: "\u200b"},
		{URL: "\u202ahttps://kanboard.example.com/\u202c "},
	} {
		if got := kanboard.Override(saved, given); got.URL != saved.URL || got.User != saved.User || got.Token != saved.Token {
			t.Errorf("%+q gave %+q", []string{given.URL, given.User, given.Token}, []string{got.URL, got.User, got.Token})
		}
	}
	if got := kanboard.Override(saved, setup.Account{User: "zoe"}); got.Token != "" {
		t.Error("another user got the saved token")
	}
}

func TestASavedReaderTokenStaysWithItsAddressAndUser(t *testing.T) {
	saved := setup.Account{URL: "https://kanboard.example.com/", User: "zoe", Token: "secret", ReaderToken: "reader"}
	for want, givens := range map[string][]setup.Account{
		"reader": {{}, {URL: "kanboard.example.com/board/1"}, {Token: "new"}},
		"":       {{URL: "https://example.com/", Token: "new"}, {URL: "https://kanboard.example.com/other/"}, {User: "sean", Token: "his"}},
	} {
		for _, given := range givens {
			if got := kanboard.Override(saved, given).ReaderToken; got != want {
				t.Errorf("%v gave %q", given, got)
			}
		}
	}
}
