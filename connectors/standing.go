package connectors

import (
	"context"
	"errors"
)

// User is an account's user, as their app knows them.
type User struct {
	ID            int64
	Login, Name   string
	Administrator bool
	// Clearance falls when they may read less within a project than before, such as no restricted comments.
	Clearance int
}

// Standing tells whether an app still lets an account's user in.
type Standing interface {
	// User fails with ErrRefused once the app has refused the credentials, which it then never sends again if that could lock the account.
	// With Anew it asks the app. Otherwise it answers from what is kept, which is nothing before the first read.
	User(ctx context.Context, freshness Freshness) (User, error)
}

// What an app can make of credentials, other than accepting them.
var (
	ErrRefused = errors.New("the app refused the credentials")
	// ErrUnanswered means that the credentials were sent, and that the app may have counted a failure.
	ErrUnanswered = errors.New("the app did not answer")
	// ErrPassword means that the app accepted what was given as a token, and that it is the user's password.
	ErrPassword = errors.New("a password was given as the token")
)
