package network

import "errors"

// ErrNotSent also matches an error when nothing of the request left this machine.
var ErrNotSent = errors.New("not sent")

// Unsent makes an error match ErrNotSent too, and keeps its text.
func Unsent(err error) error { return unsent{err} }

type unsent struct{ error }

func (e unsent) Unwrap() []error { return []error{e.error, ErrNotSent} }
