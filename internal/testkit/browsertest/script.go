package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// Run runs a chromedp action and gives its value.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := try(p, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// Call sends one DevTools command.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	return Run(p, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, command, params) })
}

// Eval gives the awaited value of an expression, in which each %s stands for an argument as JSON.
// It may use what helpers.js defines: deep, deepAll, shownAll, textOf and focused.
func Eval[T any](p *Page, expression string, arguments ...any) T {
	p.t.Helper()
	return Run(p, evaluate[T](expression, arguments))
}

// Exec runs a script, written as for Eval, for its effect.
func (p *Page) Exec(script string, arguments ...any) {
	p.t.Helper()
	Eval[chromedp.Void](p, script, arguments...)
}

// Until waits, across page loads too, for an expression to be truthy.
func (p *Page) Until(expression string, arguments ...any) {
	p.t.Helper()
	condition := evaluate[bool]("(async () => Boolean(await ("+expression+")))()", arguments)
	for deadline := time.Now().Add(patience); ; time.Sleep(retryEvery) {
		holds, err := try(p, condition)
		if holds {
			return
		}
		if time.Now().After(deadline) {
			shown, _ := try(p, evaluate[string](`location.href + ": " + textOf(document.body)`, nil))
			p.t.Fatalf("never true: %s (last error: %v)\nthe page shows %.2000s", fill(expression, arguments), err, shown)
		}
	}
}

func try[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func evaluate[T any](expression string, arguments []any) chromedp.Action[T] {
	return chromedp.Evaluate[T](fill(expression, arguments), chromedp.EvalAwaitPromise)
}

func fill(expression string, arguments []any) string {
	if len(arguments) == 0 {
		return expression
	}
	encoded := make([]any, len(arguments))
	for i, argument := range arguments {
		text, err := json.Marshal(argument)
		if err != nil {
			panic(err)
		}
		encoded[i] = text
	}
	return fmt.Sprintf(expression, encoded...)
}
