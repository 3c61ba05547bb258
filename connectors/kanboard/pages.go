package kanboard

import "graft/connectors"

// Pages describes the pages at an account's address for a proxy that serves many people. It needs no user and no token.
func Pages(account Account) (connectors.Pages, error) {
	account = account.Trimmed()
	base, err := BaseURL(account.URL)
	if err != nil {
		return connectors.Pages{}, err
	}
	transport, err := account.transport()
	return connectors.Pages{Slots: Slots, Base: base, Transport: transport}, err
}
