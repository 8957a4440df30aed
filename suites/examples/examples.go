// Package examples holds the example suites, designs and recordings, which the binary knows as example:NAME.
// It assumes that a suite refers to no file but a tool file named NAME.tools.json.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// Prefix marks the name of an example where a file's name may stand, as in example:shop.
const Prefix = "example:"

//go:embed *.yaml *.tools.json
var files embed.FS

// Files returns the examples, each as NAME.yaml, and their tool files.
func Files() fs.FS { return files }

//go:embed designs/*.yaml
var designs embed.FS

// Designs returns the example designs, each as designs/NAME.yaml.
func Designs() fs.FS { return designs }

const recordingSuffix = ".recording.jsonl"

//go:embed *.recording.jsonl
var recordings embed.FS

// Recording returns the text of NAME.recording.jsonl, which holds a real model's answers.
func Recording(name string) ([]byte, error) {
	text, err := recordings.ReadFile(name + recordingSuffix)
	if err != nil {
		names, _ := fs.Glob(recordings, "*") // the pattern is valid
		known := strings.ReplaceAll(strings.Join(names, ", "), recordingSuffix, "")
		return nil, fmt.Errorf("no example recording is named %q; there are %s", name, known)
	}
	return text, nil
}
