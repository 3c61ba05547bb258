package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"graft/blueprint"
	"graft/internal/export"
)

// say writes a message, as opposed to data, for the person at the terminal.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, export.Inert(fmt.Sprintf(format, args...)))
}

func printJSON(value any) error { return printIndented(value, "  ") }

func printIndented(value any, indent string) error {
	encoded, err := export.JSON(value, indent)
	if err != nil {
		return err
	}
	_, err = fmt.Println(encoded)
	return err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// openInput opens a file, or standard input for "-".
func openInput(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, errors.Join(fmt.Errorf("%s is a folder, not a file", path), file.Close())
	}
	return file, nil
}

// readDocument stops just past the size that the reader refuses.
func readDocument(path string) ([]byte, error) {
	file, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, blueprint.MaxFileBytes+1))
}

var typed = bufio.NewReader(os.Stdin)

// ask reads one line of an answer. The end of input is an empty one.
func ask(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(os.Stderr, prompt)
	if !isTerminal(os.Stdin) {
		defer fmt.Fprintln(os.Stderr) // no echo of Enter ends the line
	}
	return interruptible(ctx, func() (string, error) {
		line, err := typed.ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return line, err
	})
}

// askSecret is ask without showing what is typed.
func askSecret(ctx context.Context, prompt string) (string, error) {
	if !isTerminal(os.Stdin) {
		return ask(ctx, prompt)
	}
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	input := int(os.Stdin.Fd())
	// An interrupt leaves ReadPassword waiting, with echo still off.
	if state, err := term.GetState(input); err == nil {
		defer term.Restore(input, state) //nolint:errcheck // nothing more can be done for a terminal that is gone
	}
	return interruptible(ctx, func() (string, error) {
		secret, err := term.ReadPassword(input)
		return string(secret), err
	})
}

func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var answer string
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimSpace(answer), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
