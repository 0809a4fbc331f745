package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

//canopy:show
func (p *shopPart) runParts(ctx context.Context) error {
	parts := engine.NewScope(ctx, "parts")
	defer parts.Dispose(ctx)
	var children []engine.Coroutine
	for _, child := range p.children() {
		children = append(children, parts.Spawn(child.name, child.run))
	}
	if err := parts.Wait(ctx, engine.Forever); err != nil {
		return err // its children have ended first
	}
	return ifAllCancelled(ctx, children) // then it passes the cancel on
}

// run does the part's job, or has smaller parts do it.
func (p *shopPart) run(ctx context.Context) error {
	if p.isLeaf() {
		return p.work(ctx)
	}
	return p.runParts(ctx)
}

func (p *shopPart) work(ctx context.Context) error {
	for {
		// request watches ctx, so a cancel arrives as its error.
		if err := request(ctx, p.job(), p.pace()); err != nil {
			return err
		}
	}
}

func openShop(ctx context.Context, s Settings) error {
	for _, part := range planShop(s).children() {
		engine.Spawn(ctx, part.name, part.run)
	}
	return nil // the root still waits for all that is below it
}

//go:embed cancel_tree.go
var cancelTreeSource embed.FS

//go:embed cancel_tree_plain_test.go
var cancelTreePlain string

var cancelTreeLesson = &Lesson{
	ID:    "cancel-tree",
	Title: "A cancel goes down, a failure goes up",
	Core:  true,
	Goals: []Goal{{
		Prompt: "Stop one branch with c. That is a cancel: which parts does it reach?",
		Hint:   "Select payment with the arrows and press c. Everything below it is asked to stop, and the children end first.",
		Met: func(s Seen) bool {
			return s.goesOn("shop") && s.node("shop").Below.Alive > 0 &&
				s.did(engine.VerbCancel, func(path string) bool { return s.State(path) == engine.Cancelled })
		},
	}, {
		Prompt: "Press f to inject a failure into a running part. What else stops?",
		Hint:   "Select shipping with the arrows and press f. It then fails with the error \"injected failure\". If the run is paused, press space.",
		Met:    func(s Seen) bool { return s.Outcome == engine.OutcomeFailed },
	}},
	Takeaway: "A cancel goes down a branch. Other branches stop only if a parent decides to stop too. A failure goes up, " +
		"and each scope that it reaches cancels its other coroutines. A parent always ends after its children.",
	InGo:   "In plain Go a cancel goes down too. But if the cancelled branch returns context.Canceled, errgroup treats that as a failure, and stops the rest.",
	Rule:   "Cancelling a ctx cancels every ctx made from it, but never its parent.",
	Stage:  true,
	Root:   "shop",
	Select: "shop/checkout/parts/payment",
	Run:    openShop,
	Settings: []Setting{
		Number("depth", "levels of coroutines below the root", shopDepth, 1, 20),
		Number("fanout", "children of each coroutine", shopFanout, 1, 1000),
	},
	AsTree: shopAsTree,
	Check:  checkShopSize,
	Limit:  20 * time.Second,
	Source: []fs.FS{cancelTreeSource},
	Plain:  cancelTreePlain,
}
