package site

import (
	"context"
	"fmt"
)

// Measure makes the named parts of a benchmark in turn, and prints an empty line after each.
func Measure(ctx context.Context, parts []string, measurements map[string]func(context.Context) error) error {
	for _, name := range parts {
		if measurements[name] == nil {
			return fmt.Errorf("there is no part called %q", name)
		}
		if err := measurements[name](ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Println()
	}
	return nil
}
