package ui

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"testing"
)

func TestNoStructHasMoreThanTwentyFields(t *testing.T) {
	files, structs := token.NewFileSet(), 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if s, ok := node.(*ast.StructType); ok {
				structs++
				if count := s.Fields.NumFields(); count > 20 {
					t.Errorf("%s: %d fields; give some of them a type of their own", files.Position(s.Pos()), count)
				}
			}
		}
		return nil
	})
	if err != nil || structs == 0 {
		t.Errorf("found %d structs: %v", structs, err)
	}
}
