package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/store"
)

const (
	// maxAnswerCharacters keeps an answer within what a chat takes as one message, and a tool gives as one result.
	maxAnswerCharacters = 20_000
	maxAnswerIDBytes    = 100
)

var errNoAnswering = errors.New("a card can be answered only in a chat or on Graft's own board")

// Submission is an answer as a window sends it. All of it is untrusted.
type Submission struct {
	// ID is the sender's own. The receipt has it only if this answer is the one that was stored.
	ID     string
	Button string
	// Fingerprint is that of the card as it was shown with the request's Unsaved entries.
	Fingerprint string
	// Language is that of the receipt and of the message's line.
	Language string
}

// keptAnswer is a stored answer with its content.
type keptAnswer struct {
	*store.Answer
	answerContent
}

// answerContent is the part of an answer that never changes.
type answerContent struct {
	Locked   engine.Locked      `json:"locked"`
	Given    view.Answer        `json:"given"`
	Lines    []view.ReceiptLine `json:"lines"`
	Language string             `json:"language,omitempty"`
	Intents  []view.Intent      `json:"intents,omitempty"`
}

func (s *workspace) answers() *store.Answers { return store.NewAnswers(s.home.DB, s.config.Member) }

func (f *Feature) answerKey() store.AnswerKey {
	return store.AnswerKey{Feature: f.ID, Revision: f.Revision}
}

// keptAnswer is nil for a card that has no answer.
func (s *workspace) keptAnswer(ctx context.Context, key store.AnswerKey) (*keptAnswer, error) {
	stored, err := s.answers().Get(ctx, key, time.Now())
	if stored == nil {
		return nil, err
	}
	kept := &keptAnswer{Answer: stored}
	return kept, json.Unmarshal(stored.Content, &kept.answerContent)
}

func (a *keptAnswer) isFinal() bool { return a.Due.IsZero() }

func (a *keptAnswer) receipt(now time.Time) *view.Receipt {
	receipt := &view.Receipt{
		ID: a.ID, At: a.Given.At, Lines: a.Lines, Delivery: a.Delivery, Outdated: a.Given.Outdated,
		Review: a.Review, Proposing: a.Review == "" && len(a.Intents) > 0, Trouble: a.Trouble,
	}
	if !a.isFinal() {
		receipt.SecondsLeft = max(int(math.Ceil(a.Due.Sub(now).Seconds())), 1)
	}
	return receipt
}

func (a *keptAnswer) forModel() *view.Answer {
	answer := a.Given
	answer.Review = a.Review
	switch {
	case a.Trouble != nil:
		answer.NoReview = a.Trouble.Text
	case a.Review == "" && len(a.Intents) > 0:
		answer.NoReview = "It is opened as soon as the card is on screen."
	}
	return &answer
}

// lockIfAnswered gives an evaluation the card's answer.
func (e evaluation) lockIfAnswered(ctx context.Context, input *engine.Input) error {
	if e.card == nil || input.Locked != nil {
		return nil
	}
	var err error
	_, input.Outdated, err = e.card.latest(ctx)
	if err != nil {
		return err
	}
	kept, err := e.service.keptAnswer(ctx, e.card.answerKey())
	if kept != nil {
		input.Locked, input.Receipt, input.Unsaved = &kept.Locked, kept.receipt(time.Now()), nil
	}
	return err
}

// Card loads a feature as Feature does. If the revision that was shown is a card, it gives that one, even once there is a newer.
// Of a shared feature, others get only the revision that is released.
func (s Page) Card(ctx context.Context, id, place string, revision int) (*Feature, error) {
	current, err := s.Feature(ctx, id, place)
	if err != nil || revision == 0 || revision == current.Revision || !s.mayAnswer() || current.Received != nil {
		return current, err
	}
	all, err := s.features.Revisions(ctx, id)
	i := slices.IndexFunc(all, func(r store.Revision) bool { return r.Revision == revision })
	if i < 0 || !engine.IsCard(all[i].Spec) {
		return current, err
	}
	saved, earlier := current.Feature, all[i]
	saved.Revision, saved.Title, saved.App, saved.Content = revision, earlier.Title, earlier.Spec.App, earlier.Content
	return s.load(saved)
}

// latest gives the feature's newest revision, and says whether this card is outdated.
func (f *Feature) latest(ctx context.Context) (revision int, outdated bool, err error) {
	saved, err := f.service.features.Get(ctx, f.ID)
	return saved.Revision, saved.Revision != f.Revision || saved.Archived, err
}

// mayAnswer says that no script of an app can reach the page.
func (s Page) mayAnswer() bool { return s.ownBoard || s.chat }

// keepDraft saves an entry if it is a part of a card's draft.
func (s Page) keepDraft(ctx context.Context, key store.AnswerKey, entry view.Entry) (kept any, isDraft bool, err error) {
	card, err := s.Card(ctx, key.Feature, "", key.Revision)
	if err != nil || !card.Plan.IsCard() && !card.Unlisted {
		return nil, false, err
	}
	if err := card.Plan.CheckEntry(entry); err != nil {
		return nil, true, err
	}
	kept, err = s.saveEntry(ctx, key.Feature, entry)
	return kept, true, err
}

// openCard loads exactly the revision that a window shows.
func (s Page) openCard(ctx context.Context, key store.AnswerKey) (*Feature, error) {
	if !s.mayAnswer() {
		return nil, errNoAnswering
	}
	card, err := s.Card(ctx, key.Feature, "", key.Revision)
	if err == nil && (card.Revision != key.Revision || !card.Plan.IsCard()) {
		return nil, blueprint.Explain(fmt.Errorf("revision %d of %s is not a card that can be answered", key.Revision, key.Feature), *blueprint.SentenceOf(engine.ErrCardChanged))
	}
	return card, err
}

// Answer checks an answer and stores it, unless the card has one. It gives the receipt of whichever is stored.
func (s Page) Answer(ctx context.Context, key store.AnswerKey, request ViewRequest, sent Submission) (*view.Receipt, error) {
	if sent.ID == "" || len(sent.ID) > maxAnswerIDBytes {
		return nil, fmt.Errorf("an answer's id has 1 to %d bytes", maxAnswerIDBytes)
	}
	card, err := s.openCard(ctx, key)
	if err != nil {
		return nil, err
	}
	if earlier, err := s.receipt(ctx, key); earlier != nil || err != nil {
		return earlier, err
	}
	content, err := card.checkAnswer(ctx, request, sent)
	if err != nil {
		// Another window may have answered meanwhile, and the check then saw its entries in place of these.
		if earlier, _ := s.receipt(ctx, key); earlier != nil {
			return earlier, nil
		}
		return nil, err
	}
	latest, outdated, err := card.latest(ctx)
	if err != nil {
		return nil, err
	}
	content.Given.Outdated = outdated
	encoded, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	answer := store.Answer{AnswerKey: key, Latest: latest, ID: sent.ID, Content: encoded, Due: time.Now()}
	if card.Plan.IsConsequential() {
		wait, err := s.noAccount.Wait(ctx)
		if err != nil {
			return nil, err
		}
		answer.Due = answer.Due.Add(time.Duration(wait) * time.Second)
	}
	if err := s.answers().Add(ctx, answer); err != nil {
		return nil, err
	}
	return s.receipt(ctx, key)
}

func (s *workspace) receipt(ctx context.Context, key store.AnswerKey) (*view.Receipt, error) {
	kept, err := s.keptAnswer(ctx, key)
	if kept == nil || err != nil {
		return nil, err
	}
	return kept.receipt(time.Now()), nil
}

func (f *Feature) checkAnswer(ctx context.Context, request ViewRequest, sent Submission) (answerContent, error) {
	var answered engine.Answered
	zone := time.UTC
	err := f.evaluation(request).answer(ctx, connectors.Recent, func(ctx context.Context, input engine.Input, _ string) (_ table.Demand, err error) {
		zone = zoneOf(input.Snapshot)
		answered, err = withPermit(ctx, input, func(ctx context.Context, input engine.Input) (engine.Answered, error) {
			return f.Plan.Answer(ctx, input, sent.Button, sent.Fingerprint)
		})
		return nil, err
	})
	if err != nil {
		return answerContent{}, err
	}
	given := answered.Answer
	given.Feature, given.Revision = f.ID, f.Revision
	given.At = *instant(time.Now(), zone)
	written, err := export.JSON(given, "")
	if len([]rune(written)) > maxAnswerCharacters {
		return answerContent{}, blueprint.Say("An answer holds at most {n} characters. Shorten what you wrote.", "n", strconv.Itoa(maxAnswerCharacters)).Err()
	}
	lines := export.WordingOf(sent.Language).ReceiptLines(answered.View, sent.Button)
	return answerContent{Locked: answered.Locked, Given: given, Lines: lines, Language: sent.Language, Intents: answered.Intents}, err
}

// CancelAnswer takes back the answer of that id while it waits. It gives the receipt if it is too late.
func (s Page) CancelAnswer(ctx context.Context, key store.AnswerKey, id string) (*view.Receipt, error) {
	if _, err := s.openCard(ctx, key); err != nil {
		return nil, err
	}
	if err := s.answers().Cancel(ctx, key, id, time.Now()); err != nil {
		return nil, err
	}
	return s.receipt(ctx, key)
}

// Answer gives the final answer to a card as it stands now, or nil. That may be one to an outdated revision, given since the last was saved.
func (s Agent) Answer(ctx context.Context, id string) (*view.Answer, error) {
	current, _, err := s.Answers(ctx, id)
	return current, err
}

// Answers is Answer, and also gives the last answer from before the feature's newest revision was saved.
func (s Agent) Answers(ctx context.Context, id string) (current, earlier *view.Answer, err error) {
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	keys, err := s.answers().Newest(ctx, id)
	for _, key := range keys {
		kept, err := s.keptAnswer(ctx, key)
		switch {
		case err != nil:
			return nil, nil, err
		case kept == nil || !kept.isFinal():
		case kept.Latest != saved.Revision:
			return current, kept.forModel(), nil
		case current == nil:
			current = kept.forModel()
		}
	}
	return current, nil, err
}
