// Package examples holds the example suites, which the binary runs as example:NAME.
package examples

import "embed"

// Files holds each example as NAME.yaml.
//
//go:embed *.yaml
var Files embed.FS
