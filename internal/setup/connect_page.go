package setup

import (
	"context"
	"strings"

	"graft/blueprint"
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

// ConnectTyped is Connect for a page. A failure is worded as `graft doctor` would, without a second try of the account.
func (a *App) ConnectTyped(ctx context.Context, options Options, typed Account) (Connected, *connectors.Finding) {
	if name := a.overriding(typed); name != "" {
		why := blueprint.Say("Graft was started with {variable} set to something else, which would win. Unset it, and start Graft again.", "variable", a.Variable(name))
		return Connected{}, &connectors.Finding{Level: connectors.Failure, Message: why.Text}
	}
	connected, err := a.Connect(ctx, options, typed)
	if err == nil {
		return connected, nil
	}
	finding := a.explain(err)
	finding.Message = strings.TrimSpace(strings.TrimSuffix(finding.Message, errNotSaved.Error()))
	return Connected{}, &finding
}

// overriding names a setting whose variable contradicts what was typed, if there is one.
func (a *App) overriding(typed Account) string {
	set := a.fromVariables()
	switch {
	case set.URL != "" && !a.sameAddress(set.URL, typed.URL):
		return urlSetting
	case set.User != "" && set.User != typed.User:
		return userSetting
	case set.Token != "" && set.Token != typed.Token:
		return tokenSetting
	default:
		return ""
	}
}
