package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	// A default may hold one further reference.
	reference   = lazy.Regexp(`\$\{(?:[^{}]|\{[^{}]*\})*\}`)
	environment = lazy.Regexp(`(?s)^(?:env:)?([A-Za-z_][A-Za-z0-9_]*)(:-(.*))?$`)
	editorsOwn  = lazy.Regexp(`^(?:input|command|config|workspaceFolder):[\w. -]+$`)
)

// expand fills in each ${…} of a text that stands at a value. What is filled in is not expanded again.
func (r entryReader) expand(text string, at *jsonx.Value) string {
	return reference().ReplaceAllStringFunc(text, func(whole string) string {
		value, err := r.valueOf(whole[2:len(whole)-1], at)
		if err != nil {
			r.refuse(at, "%v", err)
		}
		return value
	})
}

func (r entryReader) valueOf(inner string, at *jsonx.Value) (string, error) {
	switch inner {
	case "workspaceFolder", "workspaceRoot":
		return r.workspace, nil
	case "workspaceFolderBasename":
		return filepath.Base(r.workspace), nil
	case "userHome":
		return os.UserHomeDir()
	case "pathSeparator", "/":
		return string(filepath.Separator), nil
	}
	if editorsOwn().MatchString(inner) {
		return "", fmt.Errorf("only an editor can fill in ${%s}; write ${env:NAME} there, and set that variable", inner)
	}
	parts := environment().FindStringSubmatch(inner)
	if parts == nil {
		return "${" + inner + "}", nil // such as a shell's own, in a script
	}
	name := parts[1]
	value, set := r.variable(name)
	switch {
	case value == "" && strings.HasPrefix(parts[2], ":-"):
		value = r.expand(parts[3], at)
	case !set:
		return "", fmt.Errorf("the variable %s is not set; set it, or write ${%[1]s:-DEFAULT}", name)
	}
	*r.expanded = append(*r.expanded, value)
	return value, nil
}

// variable looks in the environment, and then among the server's own: mcp-remote's arguments refer to those.
func (r entryReader) variable(name string) (value string, set bool) {
	if value, set := os.LookupEnv(name); set {
		return value, true
	}
	value, set = r.env[name]
	return value, set
}
