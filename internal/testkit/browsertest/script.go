package browsertest

import (
	"encoding/json"
	"fmt"
	"time"
)

// retryEvery is how often a condition is tried.
const retryEvery = 25 * time.Millisecond

// Eval gives the awaited value of an expression, in which each %s stands for an argument as JSON.
// It may use what helpers.js defines: deep, deepAll, shownAll, textOf and focused.
func Eval[T any](p *Page, expression string, arguments ...any) T {
	p.t.Helper()
	value, err := evaluate[T](p, fill(expression, arguments))
	check(p.t, err)
	return value
}

// Exec runs a script, written as for Eval, for its effect.
func (p *Page) Exec(script string, arguments ...any) {
	p.t.Helper()
	_, err := p.driver.evaluate(fill(script, arguments))
	check(p.t, err)
}

// Until waits, across page loads too, for an expression to be truthy.
func (p *Page) Until(expression string, arguments ...any) {
	p.t.Helper()
	condition, deadline := fill(expression, arguments), time.Now().Add(stepTimeout)
	for {
		holds, err := evaluate[bool](p, "(async () => Boolean(await ("+condition+")))()")
		if holds {
			return
		}
		if time.Now().After(deadline) {
			shown, _ := evaluate[string](p, `location.href + ": " + textOf(document.body)`)
			p.t.Fatalf("never true: %s (last error: %v)\nthe page shows %.2000s", condition, err, shown)
		}
		time.Sleep(retryEvery)
	}
}

func evaluate[T any](p *Page, expression string) (value T, err error) {
	encoded, err := p.driver.evaluate(expression)
	if err != nil {
		return value, err
	}
	if len(encoded) == 0 || string(encoded) == "null" {
		return value, fmt.Errorf("no value: %s", expression)
	}
	err = json.Unmarshal(encoded, &value)
	return value, err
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
