package connectors

import "errors"

// ErrOwnNetwork is why a team's server does not connect to an address that a member gave.
var ErrOwnNetwork = errors.New("the address is on the server's own network")
