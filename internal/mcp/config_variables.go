package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	wholeVariable = lazy.Regexp(`^(?:Bearer )?\$[A-Z_][A-Z_]*\d?$`)
	environment   = lazy.Regexp(`(?s)^(?:env:)?([A-Za-z_][A-Za-z0-9_]*)(:-(.*))?$`)
	editorsOwn    = lazy.Regexp(`^(?:input|command|config|workspaceFolder):[\w. -]+$`)
)

// expand fills in each reference of a text that stands at a value. What is filled in is not expanded again.
func (r entryReader) expand(text string, at *jsonx.Value) string {
	if r.reference == nil {
		return text
	}
	return r.reference().ReplaceAllStringFunc(text, func(whole string) string {
		inner, isBraced := strings.CutPrefix(strings.TrimPrefix(whole, "$"), "{")
		// Only Gemini CLI fills in $NAME, and its file looks like the others. In theirs it may be a part of a password.
		_, set := r.variable(inner)
		if !isBraced && (r.isScript || !set && !wholeVariable().MatchString(text)) {
			return whole
		}
		value, err := r.valueOf(strings.TrimSuffix(inner, "}"), at)
		if err != nil {
			r.refuse(at, "%v", err)
		}
		return value
	})
}

func (r entryReader) valueOf(inner string, at *jsonx.Value) (string, error) {
	switch inner {
	case "workspaceFolder", "workspaceRoot", "CLAUDE_PLUGIN_ROOT", "extensionPath":
		return r.workspace, nil
	case "workspacePath", "CLAUDE_PROJECT_DIR":
		return r.here, nil
	case "workspaceFolderBasename":
		return filepath.Base(r.workspace), nil
	case "userHome":
		return os.UserHomeDir()
	case "pathSeparator", "/":
		return string(filepath.Separator), nil
	}
	if file, isFile := strings.CutPrefix(inner, "file:"); isFile {
		text, err := document.ReadText(r.path(jsonx.NewString(file), "a file"), document.MaxBytes)
		value := strings.TrimSpace(string(text))
		*r.expanded = append(*r.expanded, value)
		return value, err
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
