package review

import (
	"cmp"
	"context"
	"strings"

	"graft/blueprint"
)

// App is what the ledger needs of an app. Only Attempt.Send writes.
type App interface {
	// Plan reads the app afresh and works out each change in turn, as if those before it had been made.
	// Changes that are malformed, rather than not allowed, fail it with blueprint.Problems.
	Plan(ctx context.Context, changes []blueprint.Change) (*PlanResult, error)
	// Begin keeps Graft's other writers away and reads the record afresh.
	// The error is a *Refusal when the record is gone or the order can no longer be carried out.
	Begin(ctx context.Context, order Order) (Attempt, error)
	// Observe reads whether the app holds an order that was sent when the record had the values before.
	Observe(ctx context.Context, order Order, before Values) (*Observation, error)
}

// Arranger is an App that can reach what a proposal asks for by other changes, such as one for each line of a checklist.
type Arranger interface {
	// Arrange is Plan for a new proposal. It may give any number of plans, each with its From.
	Arrange(ctx context.Context, changes []blueprint.Change) (*PlanResult, error)
}

// Values is what a record holds, by field, in a form that is equal exactly when the values are.
// An empty field may be left out.
type Values map[string]string

// Has says whether every one of wanted is among the values.
func (v Values) Has(wanted Values) bool {
	for field, value := range wanted {
		if v[field] != value {
			return false
		}
	}
	return true
}

// PlanResult is the app's answer to a proposal: one plan for each change.
type PlanResult struct {
	Zone  string
	Plans []Plan
	// Projects are those of the user's that the plans tell of, the refused ones too. A review is withheld once one is lost.
	Projects []int64
}

// Plan is one change worked out. With a Refusal, only the description's Subject is of use.
type Plan struct {
	Description Description
	Order       Order
	Refusal     *Refusal
	// From is the index of the change that an Arranger made this plan for.
	From int
}

// Order is a change in absolute terms: what the record held when the owner was asked, and what it is to hold.
type Order struct {
	Change blueprint.Change `json:"change"`
	// Subject identifies the record for good, even if the app gives its id to another.
	Subject string `json:"subject"`
	// Basis is the fingerprint. If any of these values has changed, the item is stale.
	Basis  Values `json:"basis"`
	Target Values `json:"target"`
	// Foreseen holds what the app will set beside the target, which the later items of the review were shown with.
	Foreseen Values `json:"foreseen,omitempty"`
}

// Names gives the names of the records that the order refers to, as they were when it was sent to a record with the values before.
// An earlier item of its review may have renamed one. A name that the order itself sets is not among them.
func (o Order) Names(before Values) Values {
	names := Values{}
	for key, name := range o.Basis {
		if _, sets := o.Target[key]; strings.HasPrefix(key, NamePrefix) && !sets {
			names[key] = cmp.Or(before[key], name)
		}
	}
	return names
}

// Refusal is why the app would not make a change.
type Refusal struct {
	// Param is the value at fault, or the key that names the record.
	Param  string
	Reason Message
	// Unchanged says that the record is already as asked.
	Unchanged bool
}

func (r *Refusal) Error() string { return r.Reason.Text }

// Attempt is one chance to write.
type Attempt interface {
	// Values is what the record held when the attempt began.
	Values() Values
	// Since describes, for the owner, how some fields have changed from the values given to those that the attempt found.
	Since(was Values) []Edit
	// Send makes one request and never repeats it.
	Send(ctx context.Context) Reply
	// Observe is App.Observe for this attempt.
	Observe(ctx context.Context) (*Observation, error)
	// End lets other writers in.
	End()
}

// Reply is what came of a request. It never proves that a change was made.
type Reply struct {
	Verdict Verdict
	// Detail is the error, or the app's reason for refusing.
	Detail string
}

// Verdict is how much a reply proves.
type Verdict int

// The verdicts.
const (
	Unknown  Verdict = iota // no clear answer: the write may have landed, or may yet
	Accepted                // the app said yes
	Refused                 // the app finished with the request and said no
	NotSent                 // the request never left
)

// Observation is a record as read after a write.
type Observation struct {
	// Holds says that the app holds what was ordered.
	Holds  bool
	Values Values
	// Others lists the fields that are neither as they were nor as ordered.
	Others []Edit
	Made   *Subject
	// Inverse is the change that restores the values before; nil when there is none.
	Inverse *blueprint.Change
}
