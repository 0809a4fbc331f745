package engine

import (
	"cmp"
	"strconv"
	"strings"
)

// scanLimit is the number of siblings up to which a scan beats a map.
const scanLimit = 16

// A nameIndex knows the numbers that a parent's listed children have taken.
type nameIndex struct {
	uses   map[string]*nameUse
	latest *nameUse // saves a look-up, since siblings are often alike
}

type nameUse struct {
	name   string
	listed int
	last   int  // the highest number given
	plain  bool // number 1, which the label leaves out, has been given
}

func (u *nameUse) add(number int) {
	u.listed++
	u.last, u.plain = max(u.last, number), u.plain || number == 1
}

func (x *nameIndex) find(name string) *nameUse {
	if x.latest == nil || x.latest.name != name {
		x.latest = x.uses[name]
	}
	return x.latest
}

func (x *nameIndex) useOf(name string) *nameUse {
	if x.find(name) == nil {
		x.latest = &nameUse{name: name}
		x.uses[name] = x.latest
	}
	return x.latest
}

// useOf returns what the listed children have taken of a name.
func (b *branch) useOf(name string) (use nameUse) {
	if b.names != nil {
		if known := b.names.find(name); known != nil {
			use = *known
		}
		return use
	}
	for c := b.head; c != nil; c = c.next {
		if c.name == name {
			use.add(c.number)
		}
	}
	return use
}

// claimName gives n a label that no listed sibling has. A node that is listed
// again keeps its number.
func (b *branch) claimName(n *node) {
	if b.names == nil && b.listed >= scanLimit {
		b.indexNames()
	}
	if n.number == 0 {
		b.number(n)
	}
	if b.names != nil {
		b.names.useOf(n.name).add(n.number)
	}
}

func (b *branch) indexNames() {
	b.names = &nameIndex{uses: map[string]*nameUse{}}
	for c := b.head; c != nil; c = c.next {
		if c.name != "" {
			b.names.useOf(c.name).add(c.number)
		}
	}
}

// number takes a name such as "a~2" for the second "a", unless there is one.
func (b *branch) number(n *node) {
	stem, number := n.name, 0
	if last := n.name[len(n.name)-1]; '0' <= last && last <= '9' {
		stem, number = splitNumber(n.name)
	}
	if number > 1 && b.useOf(stem).last < number {
		n.name, n.number = stem, number
	} else if use := b.useOf(n.name); use.plain || number > 1 {
		n.number = max(use.last, 1) + 1
	} else {
		n.number = 1
	}
}

// splitNumber returns 0 unless name ends as the label of a repeat does.
func splitNumber(name string) (stem string, number int) {
	i := strings.LastIndexByte(name, '~')
	if i <= 0 || i == len(name)-1 || name[i+1] == '0' {
		return name, 0
	}
	parsed, err := strconv.ParseUint(name[i+1:], 10, 30)
	if err != nil {
		return name, 0
	}
	return name[:i], int(parsed)
}

// rename gives the listed node n the label of a new task.
func (b *branch) rename(n *node, name string, number int) {
	if name != "" && name == n.name && b.names != nil {
		use := b.names.find(name)
		use.last++
		n.number = use.last
		return
	}
	b.unlist(n)
	n.name, n.number = name, number
	n.list()
}

func (b *branch) releaseName(n *node) {
	if b.names == nil || n.name == "" {
		return
	}
	use := b.names.useOf(n.name)
	use.listed--
	if use.listed == 0 {
		delete(b.names.uses, n.name)
		b.names.latest = nil
	}
}

// label is the last part of n's path.
func (n *node) label() string {
	var room [24]byte
	return n.name + string(n.appendNumber(room[:0]))
}

// appendNumber adds what follows n's name in its label.
func (n *node) appendNumber(label []byte) []byte {
	switch {
	case n.name == "":
	case n.number > 1:
		label = append(label, '~')
	default:
		return label
	}
	return strconv.AppendInt(label, int64(n.number), 10)
}

// path must be called under the lock. The ancestors that it passes remember their
// own paths as slices of it, so a failure that climbs a deep tree builds only one.
func (n *node) path() string {
	var room [8]*node
	unknown, known := room[:0], ""
	for up := n; up != nil && known == ""; up = up.parent {
		if up.branch != nil && up.branch.path != "" {
			known = up.branch.path
		} else {
			unknown = append(unknown, up)
		}
	}
	if len(unknown) == 0 {
		return known
	}
	var path strings.Builder
	size := len(known)
	for _, up := range unknown {
		var number [24]byte
		size += 1 + len(up.name) + len(up.appendNumber(number[:0]))
	}
	path.Grow(size)
	path.WriteString(known)
	for i := len(unknown) - 1; i >= 0; i-- {
		up := unknown[i]
		if !up.isInline() {
			if up.parent != nil {
				path.WriteByte('/')
			}
			path.WriteString(up.label())
		}
		if up.branch != nil {
			up.branch.path = path.String()
		}
	}
	return path.String()
}

func (n *node) lockedPath() string {
	n.tree.lock()
	defer n.tree.unlock()
	return n.path()
}

// find returns the node at path, which starts with n's own label, and the
// deepest node on the way. It matches whole labels rather than splitting the
// path, because a name may hold a slash.
func (n *node) find(path string) (found, nearest *node) {
	if !strings.HasPrefix(path, n.name) {
		return nil, nil
	}
	rest, ok := strings.CutPrefix(path, n.label())
	if !ok || rest != "" && rest[0] != '/' {
		return nil, nil
	}
	if rest == "" {
		return n, n
	}
	found, nearest = n.findBelow(rest[1:])
	return found, cmp.Or(nearest, n)
}

// findBelow is find for a path that starts with the label of a child.
func (n *node) findBelow(path string) (found, nearest *node) {
	for c := n.firstChild(); c != nil && found == nil; c = c.next {
		var deeper *node
		if c.isInline() {
			found, deeper = c.findBelow(path)
		} else {
			found, deeper = c.find(path)
		}
		if deeper == nil && !c.isInline() && c == n.soleScope() {
			found, deeper = c.findBelow(path)
		}
		nearest = cmp.Or(deeper, nearest)
	}
	return found, nearest
}

// orKind stands in for an empty name.
func orKind(name string, kind Kind) string {
	if name == "" {
		return kind.String()
	}
	return name
}
