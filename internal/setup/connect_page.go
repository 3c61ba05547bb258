package setup

import (
	"errors"
	"strings"

	"graft/connectors"
)

// TypedAccount makes an account of what was typed in a page. It takes only the app's Fields and the zone, and so names no file.
func (a *App) TypedAccount(values map[string]string) Account {
	return a.AccountFrom(func(setting string) string {
		if a.Asks(setting) || setting == zoneSetting {
			return values[setting]
		}
		return ""
	}).trimmed()
}

// Shown gives the value of a field that is no secret.
func (a Account) Shown(field Field) string {
	return map[string]string{urlSetting: a.URL, userSetting: a.User}[field.Name]
}

// TokenAddress is the page at which a user finds their token, given any address in the app. It is empty if that is no address.
func (a *App) TokenAddress(address string) string {
	base, err := a.baseURL(address)
	if err != nil {
		return ""
	}
	return base.String() + a.TokenPage
}

// Diagnose says what `graft doctor` would of an error from Connect, without trying the account again.
func (a *App) Diagnose(err error) connectors.Finding {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Is(err, errNotSaved) { //nolint:errorlint // only the outermost is meant
		err = joined.Unwrap()[0]
	}
	finding := a.explain(err)
	finding.Message = strings.TrimSpace(finding.Message)
	return finding
}
