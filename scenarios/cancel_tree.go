package scenarios

import (
	"context"
	"embed"
	"io/fs"
	"time"

	"canopy/engine"
)

// run does the part's job, or has smaller parts do it.
func (p shopPart) run(ctx context.Context) error {
	if p.isLeaf() {
		return p.work(ctx)
	}
	parts := engine.NewScope(ctx, "parts")
	defer parts.Dispose(ctx)
	var children []engine.Coroutine
	for _, child := range p.children() {
		children = append(children, parts.Spawn(child.name, child.run))
	}
	if err := parts.Wait(ctx, engine.Forever); err != nil {
		return err // its children have ended first
	}
	return ifAllCancelled(ctx, children)
}

func (p shopPart) work(ctx context.Context) error {
	for {
		// A cancel arrives here, as the error of the wait.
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

var cancelTreeLesson = &Lesson{
	ID:    "cancel-tree",
	Title: "A cancel goes down, a failure goes up",
	Core:  true,
	Goals: []Goal{{
		Prompt: "Stop one branch with c, and leave the others working.",
		Hint:   "Select payment with the arrows and press c. All below it is asked at once, and the children end first.",
		Met: func(s Seen) bool {
			return s.goesOn("shop") && s.node("shop").Below.Alive > 0 &&
				s.did(engine.VerbCancel, func(path string) bool { return s.State(path) == engine.Cancelled })
		},
	}, {
		Prompt: "Undo with u, fail the same one with f, press space. What else stops?",
		Anew:   true,
		Hint:   "Press u, select payment and press f. If the run is paused, space lets it go on.",
		Met:    func(s Seen) bool { return s.Outcome == engine.OutcomeFailed },
	}},
	Takeaway: "A cancel goes down one branch and never up or sideways. A failure goes up, and each scope on its way " +
		"cancels the rest of its work. Either way, a parent ends only after its children.",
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
}
