// Package examples holds the example suites and designs, which the binary runs as example:NAME.
// It assumes that each refers to no other file.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml
var files embed.FS

// Files returns the examples, each as NAME.yaml.
func Files() fs.FS { return files }

//go:embed designs/*.yaml
var designs embed.FS

// Designs returns the example designs, each as designs/NAME.yaml.
func Designs() fs.FS { return designs }
