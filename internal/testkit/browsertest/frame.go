package browsertest

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Frame gives the last iframe that a selector finds, sandboxed or not, as a page of its own. It needs Chromium.
// Its scripts see the frame's elements, but not its variables.
func (p *Page) Frame(selector string) *Page {
	return &Page{t: p.t, driver: chromiumFrame{p.driver.(chromiumTab), fill(`deepAll(%s).at(-1)`, []any{selector})}}
}

type chromiumFrame struct {
	chromiumTab
	// element is an expression for the iframe. It is found anew for each step, since it may have been replaced.
	element string
}

func (f chromiumFrame) evaluate(script string) ([]byte, error) {
	return try(f.ctx, func(ctx context.Context, target *chromedp.Target) ([]byte, error) {
		element, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: f.element})
		if err != nil || element.Result.ObjectID == "" {
			return nil, errors.Join(err, errors.New("there is no such frame"))
		}
		described, err := chromedp.Call(ctx, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element.Result.ObjectID})
		if err != nil {
			return nil, err
		}
		world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: described.Node.FrameID, WorldName: "test"})
		if err != nil {
			return nil, err
		}
		inWorld := func(params *runtime.EvaluateParams) { params.ContextID = world.ExecutionContextID }
		return chromedp.Evaluate[[]byte](helpers+"\n"+script, chromedp.EvalAwaitPromise, inWorld)(ctx, target)
	})
}

func (f chromiumFrame) click(x, y float64) error {
	encoded, err := f.chromiumTab.evaluate(`(frame => (box => [box.x + frame.clientLeft, box.y + frame.clientTop])(frame.getBoundingClientRect()))(` + f.element + `)`)
	var origin [2]float64
	if err := errors.Join(err, json.Unmarshal(encoded, &origin)); err != nil {
		return err
	}
	return f.chromiumTab.click(origin[0]+x, origin[1]+y)
}
