package service

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"graft/blueprint"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/review"
)

// AlterForm is what the owner may alter of one change of a review, with the values that it has.
type AlterForm struct {
	Asks   []view.Ask     `json:"asks"`
	Values map[string]any `json:"values"`
}

// AlterForm gives the form for one item. It has the values that the proposer gave, and those that a page's form would ask for.
func (s Owner) AlterForm(ctx context.Context, id string, index int) (*AlterForm, error) {
	item, action, err := s.itemToAlter(ctx, id, index)
	if err != nil {
		return nil, err
	}
	form := &AlterForm{Values: map[string]any{}}
	for _, param := range action.Params {
		_, given := item.Values[param.Name]
		if param.Unasked && (!given || action.Ranking != nil) {
			continue
		}
		ask := widget.AskFor(param)
		if param.Each { // an item is one of them
			ask.Label, ask.Multiline = item.Edits[0].Label, false
		}
		form.Asks = append(form.Asks, ask)
		if given {
			form.Values[param.Name] = shownValue(item, param)
		}
	}
	return form, nil
}

// shownValue is a value as its input takes it. A record may have been given by its id or its name, and the review has found both.
func shownValue(item review.Item, param blueprint.Param) any {
	day := slices.IndexFunc(item.Edits, func(edit review.Edit) bool { return edit.After.Kind == review.KindDate && edit.Field == param.Edits })
	if day >= 0 { // it may have been given with a time
		return item.Edits[day].After.Raw
	}
	at := slices.IndexFunc(item.Edits, func(edit review.Edit) bool {
		return edit.After.Kind == review.KindRef && (edit.Field == param.Name || len(item.Edits) == 1)
	})
	switch {
	case param.Type.Kind != blueprint.KindRef || at < 0:
		return item.Values[param.Name]
	case param.Listed:
		return item.Edits[at].After.Raw
	}
	return item.Edits[at].After.Text
}

// AlterChoices asks the app which values it allows for a parameter of one item.
func (s Owner) AlterChoices(ctx context.Context, id string, index int, param string) ([]blueprint.Choice, error) {
	item, _, err := s.itemToAlter(ctx, id, index)
	if err != nil {
		return nil, err
	}
	return s.appOfReview(ctx, id).Writer.Choices(ctx, item.Action, param, []blueprint.ID{item.Record})
}

// Alter opens a review in place of the one that has this digest, in which one item has some other values. The rest of its values stay.
// A number may be given as text, and an empty text stands for no value.
func (s Owner) Alter(ctx context.Context, id, digest string, index int, altered map[string]any) (*review.Review, error) {
	item, action, err := s.itemToAlter(ctx, id, index)
	if err != nil {
		return nil, err
	}
	values := map[string]any{}
	if action.Ranking == nil { // it takes one place, however that is named
		maps.Copy(values, item.Values)
	}
	for name, value := range altered {
		values[name] = typedValue(action, name, value)
	}
	if len(altered) == 0 || reflect.DeepEqual(values, item.Values) {
		return nil, blueprint.Say("No value was altered.").Err()
	}
	return s.ledgerOf(ctx, id).Alter(ctx, id, digest, index, values)
}

func typedValue(action *blueprint.ActionType, name string, value any) any {
	text, isText := value.(string)
	isNumber := slices.ContainsFunc(action.Params, func(p blueprint.Param) bool { return p.Name == name && p.Type.Kind == blueprint.KindNumber })
	if number, err := strconv.ParseFloat(text, 64); isNumber && err == nil {
		return number
	}
	if isText && text == "" {
		return nil
	}
	return value
}

func (s Owner) itemToAlter(ctx context.Context, id string, index int) (review.Item, *blueprint.ActionType, error) {
	shown, err := s.Review(ctx, id)
	if err != nil {
		return review.Item{}, nil, err
	}
	at := slices.IndexFunc(shown.Items, func(item review.Item) bool { return item.Index == index })
	if at < 0 {
		return review.Item{}, nil, fmt.Errorf("%w: %d", review.ErrNoItem, index+1)
	}
	item := shown.Items[at]
	if item.State != review.Pending {
		return item, nil, review.ErrNotWaiting
	}
	app := s.appOfReview(ctx, id)
	action, known := app.Catalog().Action(item.Action)
	if !known || !item.CanAlter {
		return item, nil, review.ErrNotAlterable
	}
	return item, action, app.checkWritable()
}
