package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func manualCommand() *cobra.Command {
	return &cobra.Command{
		Use: "manual", Short: "Print the manual page, for man", Example: "  graft manual | man -l -", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Print(manualPage(cmd.Root()))
			return err
		},
	}
}

const manualEnd = `.SH ENVIRONMENT
.TP
.B GRAFT_HOME
The folder that holds your settings, features and reviews. The default is ~/.config/graft.
.SH EXIT STATUS
A command that fails exits with 1.
.SH SEE ALSO
The whole manual starts at /usr/share/doc/graft/README.md. Its page docs/commands.md lists the other variables.
`

// manualPage writes every command and flag in roff.
func manualPage(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH GRAFT 1 \"\" \"Graft %s\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\ngraft \\- %s\n", root.Version, roff(root.Short))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n.B graft\nCOMMAND [flags]\n.SH DESCRIPTION\n%s\n.SH OPTIONS\n", roff(root.Long))
	writeFlags(&page, root.PersistentFlags())
	page.WriteString(".SH COMMANDS\n")
	writeCommands(&page, root)
	return page.String() + manualEnd
}

func writeCommands(page *strings.Builder, parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(page, ".SS\n%s\n%s.\n", roff(strings.TrimSuffix(cmd.UseLine(), " [flags]")), roff(cmd.Short))
		if cmd.Long != "" {
			fmt.Fprintf(page, ".PP\n%s\n", roff(cmd.Long))
		}
		writeFlags(page, cmd.NonInheritedFlags())
		for example := range strings.Lines(cmd.Example) {
			fmt.Fprintf(page, ".IP\n$ %s\n", roff(example))
		}
		writeCommands(page, cmd)
	}
}

func writeFlags(page *strings.Builder, flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		switch {
		case value != "" && flag.NoOptDefVal != "":
			value = "[=" + value + "]"
		case value != "":
			value = " " + value
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintf(page, ".TP\n\\fB%s\\fR%s\n%s\n", roff("--"+flag.Name), value, roff(usage))
	})
}

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n\n", "\n.PP\n", "\n.", "\n\\&.")

// roff keeps a text from being read as requests, and its hyphens and quotes fit to be typed.
func roff(text string) string { return `\&` + roffEscapes.Replace(strings.TrimSpace(text)) }
