// Package examples holds the example suites, designs and recordings, which the binary knows as example:NAME.
// It assumes that a suite refers to no file but a tool file named NAME.tools.json.
package examples

import (
	"bytes"
	"compress/gzip"
	"embed"
	"fmt"
	"io"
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

// The large recordings are in gzip, which makes them a sixth of their size. The small one stays plain, to be read.
//
//go:embed *.recording.jsonl *.recording.jsonl.gz
var recordings embed.FS

// Recording returns the text of NAME.recording.jsonl, which holds a real model's answers.
func Recording(name string) ([]byte, error) {
	if text, err := recordings.ReadFile(name + recordingSuffix); err == nil {
		return text, nil
	}
	packed, err := recordings.ReadFile(name + recordingSuffix + ".gz")
	if err != nil {
		names, _ := fs.Glob(recordings, "*") // the pattern is valid
		known := strings.NewReplacer(recordingSuffix, "", ".gz", "").Replace(strings.Join(names, ", "))
		return nil, fmt.Errorf("no example recording is named %q; there are %s", name, known)
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}
