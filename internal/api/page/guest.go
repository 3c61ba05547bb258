package page

import "reflect"

// IsForGuests says that a request only reads or proposes, and so may come from someone who is not the owner.
// It names what is allowed, so that a part which is added to the protocol is the owner's until it is listed here.
func IsForGuests(body []byte) bool {
	r, err := decode(body)
	if err != nil {
		return true // Handle refuses it, and says why
	}
	allowed := Request{
		Language: r.Language, Reader: r.Reader, Handles: r.Handles, Locations: r.Locations, Destinations: r.Destinations, Views: r.Views, Watch: r.Watch,
		Choices: r.Choices, CSV: r.CSV, Report: r.Report, Select: r.Select, Propose: r.Propose, Renew: r.Renew, Follow: r.Follow, Review: r.Review,
	}
	return reflect.DeepEqual(r, allowed)
}
