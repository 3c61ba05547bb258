package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// explainArguments adds the right form to each command's refusal of its arguments.
func explainArguments(parent *cobra.Command) {
	for _, child := range parent.Commands() {
		explainArguments(child)
		if check := child.Args; check != nil {
			child.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err != nil {
					return fmt.Errorf("%w; %s", err, rightForm(cmd, args))
				}
				return nil
			}
		}
	}
}

func rightForm(cmd *cobra.Command, args []string) string {
	switch at := slices.IndexFunc(args, isWholeNumber); {
	case at >= 0 && cmd.Flag("sample").Value.String() == defaultSample:
		return "for a sample of that size, write --sample=" + args[at]
	case cmd.HasSubCommands():
		return fmt.Sprintf("`%s --help` lists the commands", cmd.CommandPath())
	default:
		return "write " + cmd.UseLine()
	}
}

func isWholeNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// explainFlag words a flag's fault without the names of Go's functions.
func explainFlag(cmd *cobra.Command, err error) error {
	invalid, isValue := errors.AsType[*pflag.InvalidValueError](err)
	if number, ok := errors.AsType[*strconv.NumError](err); ok && isValue && number.Func != "ParseBool" {
		return fmt.Errorf("--%s takes a whole number, not %q", invalid.GetFlag().Name, number.Num)
	}
	return fmt.Errorf("%w; `%s --help` lists the flags", err, cmd.CommandPath())
}
