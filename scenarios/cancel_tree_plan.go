package scenarios

import (
	"context"
	"fmt"
	"time"

	"canopy/engine"
	"canopy/scenarios/tree"
)

const (
	shopDepth, shopFanout = 3, 2
	maxShopSize           = 250_000
)

// shopParts is the tree at its default size, in which search is a level short
// so that the whole fits a small screen. Any other size is a full tree, which
// takes these names as far as they go.
var shopParts = map[string][]string{
	"shop":     {"checkout", "search"},
	"checkout": {"payment", "shipping"},
	"payment":  {"card", "fraud-check"},
	"shipping": {"stock", "courier"},
	"search":   {"products", "reviews"},
}

var shopJobs = map[string]string{
	"card":        "asks the bank",
	"fraud-check": "scores the order",
	"stock":       "reserves the goods",
	"courier":     "asks for a quote",
	"products":    "searches the catalogue",
	"reviews":     "fetches the ratings",
}

// A shopPlan is the shape of cancel-tree's tree.
type shopPlan struct {
	depth int
	names []string      // of any coroutine's children, unless shopParts has better
	base  time.Duration // the shortest request
	named bool          // the tree is shopParts and no more
}

// A shopPart is one coroutine in a shopPlan. Copies of it would double the stack of each.
type shopPart struct {
	plan   *shopPlan
	name   string
	level  int32
	serial int32
}

func planShop(s Settings) *shopPart {
	depth, fanout := s.Int("depth"), s.Int("fanout")
	return &shopPart{name: "shop", plan: &shopPlan{
		depth: depth,
		names: numbered("part", fanout),
		// The larger the tree, the slower each request: about a hundred end in a second at most.
		base:  2*time.Second + time.Duration(shopSize(depth, fanout))*10*time.Millisecond,
		named: depth == shopDepth && fanout == shopFanout,
	}}
}

func (p *shopPart) isLeaf() bool {
	return int(p.level) == p.plan.depth || p.plan.named && shopParts[p.name] == nil
}

func (p *shopPart) children() []*shopPart {
	known := shopParts[p.name]
	children := make([]*shopPart, len(p.plan.names))
	for i, name := range p.plan.names {
		if i < len(known) {
			name = known[i]
		}
		children[i] = &shopPart{p.plan, name, p.level + 1, p.serial*int32(len(children)) + int32(i) + 1}
	}
	return children
}

func (p *shopPart) job() string {
	if job, ok := shopJobs[p.name]; ok {
		return job
	}
	return "handles a request"
}

// pace spreads the leaves' requests between base and twice that.
func (p *shopPart) pace() time.Duration {
	const slots, stride = 100_003, 61_805
	return p.plan.base + p.plan.base/slots*time.Duration(int64(p.serial)*stride%slots)
}

// shopSize counts the coroutines of a full tree, and stops once past maxShopSize.
func shopSize(depth, fanout int) int {
	size := 0
	for level := 1; depth > 0 && size <= maxShopSize; depth-- {
		level *= fanout
		size += level
	}
	return size
}

func checkShopSize(s Settings) error {
	if depth, fanout := s.Int("depth"), s.Int("fanout"); shopSize(depth, fanout) > maxShopSize {
		return fmt.Errorf("depth=%d with fanout=%d is past the limit of 250,000 coroutines; lower one of them", depth, fanout)
	}
	return nil
}

// ifAllCancelled returns a cancellation if every child has ended with one: their
// parent has then done nothing of its job.
func ifAllCancelled(ctx context.Context, children []engine.Coroutine) (err error) {
	for _, child := range children {
		err = child.Await(ctx)
		if !engine.OnlyCancelled(err) {
			return nil
		}
	}
	return err
}

func shopAsTree(s Settings) (*tree.Node, error) {
	if shopSize(s.Int("depth"), s.Int("fanout")) >= tree.MaxLines {
		return nil, fmt.Errorf("the sandbox holds %d nodes at most; lower depth or fanout", tree.MaxLines)
	}
	return planShop(s).asTree(), nil
}

func (p *shopPart) asTree() *tree.Node {
	n := &tree.Node{Name: p.name}
	if !p.isLeaf() {
		for _, child := range p.children() {
			n.Children = append(n.Children, child.asTree())
		}
	}
	return n
}
