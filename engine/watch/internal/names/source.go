// Package names finds what a program's source calls the things at a given line.
// Every answer is "" if the source cannot be read or does not say.
package names

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"canopy/engine"
)

// A Source parses each file once, when it is first asked about. The zero Source is ready.
type Source struct {
	positions token.FileSet
	files     map[string]*ast.File
}

func (s *Source) file(name string) *ast.File {
	f, known := s.files[name]
	if !known {
		if s.files == nil {
			s.files = map[string]*ast.File{}
		}
		if strings.HasSuffix(name, ".go") {
			f, _ = parser.ParseFile(&s.positions, name, nil, parser.SkipObjectResolution)
		}
		s.files[name] = f
	}
	return f
}

func (s *Source) line(pos token.Pos) int { return s.positions.PositionFor(pos, false).Line }

// around returns the syntax that covers a line, outermost first.
func (s *Source) around(at engine.Location) (nodes []ast.Node) {
	if f := s.file(at.File); f != nil {
		ast.Inspect(f, func(n ast.Node) bool {
			covers := n != nil && s.line(n.Pos()) <= at.Line && at.Line <= s.line(n.End())
			if covers {
				nodes = append(nodes, n)
			}
			return covers
		})
	}
	return nodes
}

// Returns reports whether a function ends at a line, so that a call made there is a deferred one.
func (s *Source) Returns(at engine.Location) bool {
	return slices.ContainsFunc(s.around(at), func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ReturnStmt:
			return s.line(n.Pos()) == at.Line
		case *ast.FuncDecl, *ast.FuncLit:
			return s.line(n.End()) == at.Line && s.line(n.Pos()) < at.Line
		}
		return false
	})
}

// target returns the name to which one of nodes gives a value that matches.
func target(nodes []ast.Node, matches func(ast.Expr) bool) string {
	for _, n := range slices.Backward(nodes) {
		var names, values []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			names, values = n.Lhs, n.Rhs
		case *ast.KeyValueExpr:
			names, values = []ast.Expr{n.Key}, []ast.Expr{n.Value}
		case *ast.ValueSpec:
			values = n.Values
			for _, name := range n.Names {
				names = append(names, name)
			}
		}
		if i := slices.IndexFunc(values, matches); i >= 0 && i < len(names) {
			return lastName(names[i])
		}
	}
	return ""
}

func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return strings.TrimPrefix(e.Name, "_")
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.IndexExpr:
		return lastName(e.X)
	}
	return ""
}

// Channel names the channel that a line makes: by its variable or field, or else by
// its type. One line can make several, and then the name holds them all.
func (s *Source) Channel(at engine.Location) string {
	nodes := s.around(at)
	var found []string
	for _, n := range nodes {
		call, ok := n.(*ast.CallExpr)
		if !ok || !isMake(call) {
			continue
		}
		_, isChan := call.Args[0].(*ast.ChanType)
		_, isNamed := call.Args[0].(*ast.Ident)
		if name := target(nodes, func(e ast.Expr) bool { return e == call }); name != "" && (isChan || isNamed) {
			found = append(found, name)
		} else if isChan {
			found = append(found, types.ExprString(call.Args[0]))
		}
	}
	return strings.Join(slices.Compact(found), ",")
}

func isMake(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && lastName(call.Fun) == "make" && len(call.Args) > 0
}

// ParksForever reports whether a line is meant never to end: it receives from a channel
// that its function makes, or leaves nil, and uses for nothing else.
func (s *Source) ParksForever(at engine.Location) bool {
	var function *ast.FuncDecl
	for _, n := range s.around(at) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			function = n
		case *ast.ExprStmt:
			if channel := channelOf(n.X); channel != nil && function != nil {
				name, isName := channel.(*ast.Ident)
				return isMake(channel) || isName && usedOnce(function.Body, name.Name)
			}
		}
	}
	return false
}

// usedOnce reports whether a body declares a new or nil channel, and names it only once more.
func usedOnce(body *ast.BlockStmt, name string) bool {
	uses, declared := 0, false
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.Ident:
			if n.Name == name {
				uses++
			}
		case *ast.AssignStmt:
			declared = declared || n.Tok == token.DEFINE && target([]ast.Node{n}, isMake) == name
		case *ast.ValueSpec:
			declared = declared || n.Names[0].Name == name && (len(n.Values) == 0 || isMake(n.Values[0]))
		}
	}
	return declared && uses == 2
}

// Context names the variable that takes the context made at a line, unless it has
// the usual name. Then the function has the better name, unless that is main.
func (s *Source) Context(at engine.Location) string {
	name := target(s.around(at), func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		return ok && s.line(call.Lparen) == at.Line && strings.Contains(lastName(call.Fun), "With")
	})
	usual := len(name) <= len("gctx") && strings.Contains(strings.ToLower(name), "ctx") || len(name) == 1
	if usual && s.Enclosing(at) != "main" {
		return ""
	}
	return name
}

// A Closure is a function literal.
type Closure struct {
	Variable string // that it is assigned to
	Line     int
	Thin     bool   // it is short enough to be only a wrapper of what it calls
	Calls    string // if it is thin: the one function of the same file that it calls
}

const thinLines = 5

// Closure describes the innermost function literal around a line.
func (s *Source) Closure(at engine.Location) Closure {
	nodes := s.around(at)
	for _, n := range slices.Backward(nodes) {
		literal, ok := n.(*ast.FuncLit)
		first, last := s.line(n.Pos()), s.line(n.End())
		// A line that opens or closes a literal of several lines belongs to the code around it.
		if !ok || (first == at.Line) != (last == at.Line) {
			continue
		}
		c := Closure{Variable: target(nodes, func(e ast.Expr) bool { return e == literal }), Line: first, Thin: last-first < thinLines}
		if c.Thin {
			c.Calls = onlyCall(s.file(at.File), literal)
		}
		return c
	}
	return Closure{Line: at.Line}
}

func onlyCall(f *ast.File, literal *ast.FuncLit) string {
	var called []string
	for n := range ast.Preorder(literal.Body) {
		if call, ok := n.(*ast.CallExpr); ok && declares(f, call.Fun) {
			called = append(called, lastName(call.Fun))
		}
	}
	if len(slices.Compact(called)) != 1 {
		return ""
	}
	return called[0]
}

func declares(f *ast.File, callee ast.Expr) bool {
	_, isMethod := callee.(*ast.SelectorExpr)
	return slices.ContainsFunc(f.Decls, func(d ast.Decl) bool {
		function, ok := d.(*ast.FuncDecl)
		return ok && function.Name.Name == lastName(callee) && (function.Recv != nil) == isMethod
	})
}

// Arms returns the channels that a line waits on: one, or each arm of a select.
func (s *Source) Arms(at engine.Location) (arms []string) {
	for _, n := range s.around(at) {
		if choice, ok := n.(*ast.SelectStmt); ok && s.line(n.Pos()) == at.Line {
			for _, clause := range choice.Body.List {
				if comm := clause.(*ast.CommClause).Comm; comm != nil {
					arms = append(arms, firstChannel(comm))
				}
			}
			return arms
		}
		if channel := channelOf(n); channel != nil && s.line(n.Pos()) == at.Line {
			arms = []string{brief(channel)}
		}
	}
	return arms
}

func firstChannel(statement ast.Node) string {
	for n := range ast.Preorder(statement) {
		if channel := channelOf(n); channel != nil {
			return brief(channel)
		}
	}
	return ""
}

func channelOf(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.SendStmt:
		return n.Chan
	case *ast.RangeStmt:
		return n.X
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return n.X
		}
	}
	return nil
}

// Lock returns what a line calls Lock, RLock or Wait on.
func (s *Source) Lock(at engine.Location) string {
	for _, n := range s.around(at) {
		if method, ok := n.(*ast.SelectorExpr); ok && slices.Contains([]string{"Lock", "RLock", "Wait"}, method.Sel.Name) {
			return brief(method.X)
		}
	}
	return ""
}

// brief leaves out arguments and indexes, as in "time.After".
func brief(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if isMake(e) {
			return types.ExprString(e.Args[0])
		}
		return brief(e.Fun)
	case *ast.IndexExpr:
		return brief(e.X)
	case *ast.StarExpr:
		return brief(e.X)
	case *ast.SelectorExpr:
		return strings.TrimPrefix(brief(e.X)+"."+e.Sel.Name, ".")
	}
	return lastName(e)
}

// Enclosing names the declared function around a line. A stack can hold another
// name for its closures, if the compiler has inlined it.
func (s *Source) Enclosing(at engine.Location) string {
	for _, n := range s.around(at) {
		if function, ok := n.(*ast.FuncDecl); ok {
			if function.Recv != nil && len(function.Recv.List) == 1 {
				return strings.TrimPrefix(brief(function.Recv.List[0].Type)+"."+function.Name.Name, ".")
			}
			return function.Name.Name
		}
	}
	return ""
}
