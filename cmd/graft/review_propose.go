package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/review"
)

// rowAction is a press of a button on some rows of a feature, as they were shown.
type rowAction struct {
	view.Intent
	Revision int       `json:"revision"`
	Page     view.Page `json:"page"`
}

const rowActionExample = `{"revision": 1, "widget": "overdue", "action": "reassign", "keys": ["12"]`

func proposeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "propose FEATURE", Short: "Propose one of a feature's actions, named as JSON on stdin", Args: cobra.ExactArgs(1),
		Example: `  echo '` + rowActionExample + `, "values": {"owner": 3}}' | graft review propose release-room`,
	}
	return printingReview(cmd, func(cmd *cobra.Command, g *setup.Graft, args []string) (*review.Review, error) {
		_, action, request, err := readRowAction(cmd, g, args[0])
		if err != nil {
			return nil, err
		}
		opened, err := g.OwnBoardPage().Propose(cmd.Context(), args[0], request, service.Draft{Revision: action.Revision, Intents: []view.Intent{action.Intent}})
		if err != nil {
			return nil, err
		}
		return g.Review(cmd.Context(), opened.ID)
	})
}

func choicesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "choices FEATURE NAME", Short: "Print what the app allows for one value of an action, which is named as for propose", Args: cobra.ExactArgs(2),
		Example: `  echo '` + rowActionExample + `}' | graft review choices release-room owner`,
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
			feature, action, request, err := readRowAction(cmd, g, args[0])
			if err != nil {
				return err
			}
			choices, err := feature.Choices(cmd.Context(), request, action.Intent, args[1])
			if err != nil {
				return err
			}
			return printJSON(append([]blueprint.Choice{}, choices...))
		}),
	}
}

func readRowAction(cmd *cobra.Command, g *setup.Graft, id string) (feature *service.Feature, action rowAction, request service.ViewRequest, err error) {
	if isTerminal(os.Stdin) {
		return nil, action, request, fmt.Errorf("name the action as JSON on stdin; `%s --help` has an example", cmd.CommandPath())
	}
	if err := readJSON("-", &action); err != nil {
		return nil, action, request, err
	}
	if feature, err = g.Feature(cmd.Context(), id); err != nil {
		return nil, action, request, err
	}
	request.Viewer = action.Viewer
	request.Page, err = feature.WholePage(cmd.Context(), action.Page)
	return feature, action, request, err
}

// readJSON refuses a key that the value lacks, since a misspelt one would be silently without effect.
func readJSON(path string, value any) error {
	document, err := readDocument(path)
	if err != nil {
		return err
	}
	if len(document) > blueprint.MaxFileBytes {
		return errors.New("the JSON is too large")
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return fmt.Errorf("cannot read the JSON: %w", err)
	}
	return nil
}
