// Package examples holds the example suites, which the binary runs as example:NAME. It assumes that each
// refers to no other file.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml
var files embed.FS

// Files returns the examples, each as NAME.yaml.
func Files() fs.FS { return files }
