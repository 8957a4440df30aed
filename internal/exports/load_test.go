package exports_test

import (
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

func _() {
	is[func(string, *suites.Options) (*suites.Suite, error)](load.File)
	is[func(string) bool](load.IsSuite)
	is[func([]string, *suites.Options) ([]*suites.Suite, error)](load.Paths)
	is[func([]string) []string](load.ToolFiles)
	is[func(string) ([]*suites.Tool, error)](load.Tools)
}
