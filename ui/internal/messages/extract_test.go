package messages_test

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// A flow records which values each variable, field, parameter and result can get.
// A container stands for its elements, and a field for that field of every value.
type flow struct {
	info *types.Info
	from map[types.Object][]source
}

// A source is another variable, or a constant.
type source struct {
	object types.Object
	text   string
	at     token.Pos
}

// A found text is one that can reach the catalogue.
type found struct {
	text string
	at   token.Position
}

// shownTexts follows the values of the whole module backwards from the argument of
// Text, so a text is found however many functions and fields it passes through.
func shownTexts(t *testing.T) (texts []found) {
	t.Helper()
	config := &packages.Config{Mode: packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedImports, Fset: token.NewFileSet()}
	loaded, err := packages.Load(config, "canopy/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the module does not load: ", err)
	}
	f := flow{from: map[types.Object][]source{}}
	var queue []types.Object
	for _, p := range loaded {
		f.info = p.TypesInfo
		for _, file := range p.Syntax {
			f.read(file)
		}
		if p.PkgPath == "canopy/ui/internal/messages" {
			queue = append(queue, p.Types.Scope().Lookup("Text").(*types.Func).Signature().Params().At(0))
		}
	}
	seen := map[types.Object]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, s := range f.from[queue[0]] {
			if s.object == nil && hasWords(s.text) {
				texts = append(texts, found{s.text, config.Fset.Position(s.at)})
			} else if s.object != nil && !seen[s.object] {
				seen[s.object], queue = true, append(queue, s.object)
			}
		}
	}
	slices.SortFunc(texts, func(a, b found) int {
		return cmp.Or(cmp.Compare(a.at.Filename, b.at.Filename), cmp.Compare(a.at.Offset, b.at.Offset))
	})
	return texts
}

func hasWords(text string) bool {
	return strings.ContainsFunc(verb.ReplaceAllString(text, ""), unicode.IsLetter)
}

func (f *flow) read(file *ast.File) {
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			f.assign(n.Lhs, n.Rhs)
		case *ast.ValueSpec:
			names := make([]ast.Expr, len(n.Names))
			for i, name := range n.Names {
				names[i] = name
			}
			f.assign(names, n.Values)
		case *ast.RangeStmt:
			f.assign([]ast.Expr{n.Value}, []ast.Expr{n.X})
		case *ast.CompositeLit:
			f.fields(n)
		case *ast.CallExpr:
			f.arguments(n)
		case *ast.ReturnStmt:
			f.results(n, stack)
		}
		return true
	})
}

func (f *flow) add(to types.Object, sources []source) {
	if v, ok := to.(*types.Var); ok {
		f.from[v.Origin()] = append(f.from[v.Origin()], sources...)
	}
}

func (f *flow) assign(left, right []ast.Expr) {
	for i, to := range left {
		for _, target := range f.sources(to, 0) {
			if len(left) == len(right) {
				f.add(target.object, f.sources(right[i], 0))
			} else if len(right) == 1 {
				f.add(target.object, f.sources(right[0], i))
			}
		}
	}
}

func (f *flow) fields(literal *ast.CompositeLit) {
	t := f.info.TypeOf(literal)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return
	}
	for i, element := range literal.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			f.add(f.info.ObjectOf(pair.Key.(*ast.Ident)), f.sources(pair.Value, 0))
		} else {
			f.add(fields.Field(i), f.sources(element, 0))
		}
	}
}

func (f *flow) signature(call *ast.CallExpr) *types.Signature {
	if function, ok := typeutil.Callee(f.info, call).(*types.Func); ok {
		return function.Origin().Signature()
	}
	s, _ := f.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	return s
}

func (f *flow) arguments(call *ast.CallExpr) {
	if s := f.signature(call); s != nil && s.Params().Len() > 0 {
		for i, argument := range call.Args {
			f.add(s.Params().At(min(i, s.Params().Len()-1)), f.sources(argument, 0))
		}
	}
}

func (f *flow) results(statement *ast.ReturnStmt, stack []ast.Node) {
	for _, outer := range slices.Backward(stack) {
		var s *types.Signature
		switch outer := outer.(type) {
		case *ast.FuncDecl:
			s = f.info.Defs[outer.Name].(*types.Func).Signature()
		case *ast.FuncLit:
			s = f.info.TypeOf(outer).(*types.Signature)
		default:
			continue
		}
		for i := range s.Results().Len() {
			if len(statement.Results) == s.Results().Len() {
				f.add(s.Results().At(i), f.sources(statement.Results[i], 0))
			} else if len(statement.Results) == 1 {
				f.add(s.Results().At(i), f.sources(statement.Results[0], i))
			}
		}
		return
	}
}

// sources returns where the value of e comes from; for a call, that of one of its results.
func (f *flow) sources(e ast.Expr, result int) []source {
	if value := f.info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return []source{{text: constant.StringVal(value), at: e.Pos()}}
	}
	switch e := e.(type) {
	case *ast.Ident:
		if v, ok := f.info.ObjectOf(e).(*types.Var); ok {
			return []source{{object: v.Origin()}}
		}
	case *ast.SelectorExpr:
		return f.sources(e.Sel, 0)
	case *ast.IndexExpr:
		return f.sources(e.X, 0)
	case *ast.SliceExpr:
		return f.sources(e.X, 0)
	case *ast.ParenExpr:
		return f.sources(e.X, 0)
	case *ast.StarExpr:
		return f.sources(e.X, 0)
	case *ast.UnaryExpr:
		return f.sources(e.X, 0)
	case *ast.KeyValueExpr:
		return f.sources(e.Value, 0)
	case *ast.CompositeLit:
		return f.all(e.Elts)
	case *ast.CallExpr:
		return f.returned(e, result)
	}
	return nil
}

func (f *flow) returned(call *ast.CallExpr, result int) []source {
	callee := typeutil.Callee(f.info, call)
	passesOn := callee != nil && (callee.Name() == "append" || callee.Pkg() != nil && callee.Pkg().Path() == "cmp")
	if passesOn || f.info.Types[call.Fun].IsType() {
		return f.all(call.Args)
	}
	if s := f.signature(call); s != nil && result < s.Results().Len() {
		return []source{{object: s.Results().At(result)}}
	}
	return nil
}

func (f *flow) all(expressions []ast.Expr) (sources []source) {
	for _, e := range expressions {
		sources = append(sources, f.sources(e, 0)...)
	}
	return sources
}
