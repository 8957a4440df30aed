package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// Test cases, traces and manifests have names and types too. These rules tell them from tools.

const definitionAdvice = "a tool has a name, a description and parameters (tooltrial import reads logs of requests)"

var (
	// recordKeys are spelled in lower case, without underscores.
	recordKeys = []string{"input", "output", "outputs", "prompt", "question", "query", "answer", "messages", "role",
		"content", "expect", "expected", "expectedoutput", "expectedtool", "expectedtools", "groundtruth",
		"assert", "vars", "toolcalls", "callid", "traceid", "spanid", "starttime", "timestamp",
		"dependencies", "scripts", "evalcases", "conversation", "turns", "skills", "engines"}
	// hostedKinds are how the types of providers' own tools start.
	hostedKinds = []string{"custom", "web_", "file_search", "code_", "computer", "image_generation", "mcp", "shell",
		"local_shell", "apply_patch", "tool_search", "programmatic_tool_calling", "bash_", "text_editor_", "memory_",
		"browser_", "advisor_", "wait_2", "x_search", "google_", "url_context", "retrieval", "openrouter:"}
	otherKinds = []string{"object", "array", "string", "number", "integer", "boolean", "message", "text", "reasoning",
		"tool_use", "tool_result"}
)

func isHostedKind(kind string) bool {
	return !strings.Contains(kind+"_", "_call_") &&
		slices.ContainsFunc(hostedKinds, func(start string) bool { return strings.HasPrefix(kind, start) })
}

// isKnownKind is false for a type that is passed on unseen, which alone does not make a file a tool file.
func isKnownKind(d *Definition) bool {
	return IsFunction(d) || isHostedKind(detailsOf(d).foreign.Get("type").Str())
}

func whyRecord(v *jsonx.Value) string {
	for _, key := range v.Keys() {
		if slices.Contains(recordKeys, strings.ReplaceAll(strings.ToLower(key), "_", "")) {
			return fmt.Sprintf("it has %q, as a test case, a log record or a manifest does", key)
		}
	}
	return ""
}

// whyNotHosted returns "" for what may be a provider's own tool. Providers add types, so an unknown one may be.
func whyNotHosted(v *jsonx.Value, kind string) string {
	if isHostedKind(kind) {
		return ""
	}
	if kind != strings.ToLower(kind) || strings.Contains(kind+"_", "_call_") || slices.Contains(otherKinds, kind) {
		return fmt.Sprintf("no tool has the type %q", phrase.Clip(kind, 60))
	}
	return whyRecord(v)
}

// whyNotFunction returns "" for what may be a function. declared means that its type says so.
func whyNotFunction(v *jsonx.Value, declared bool) string {
	parameters := v.First(schemaKeys...)
	if isSchema(parameters) {
		return ""
	}
	if reason := whyRecord(v); reason != "" {
		return reason
	}
	if declared || parameters != nil || v.Get("description") != nil || v.Get("name") == nil {
		return ""
	}
	if key := strangeKey(v); key != "" {
		return fmt.Sprintf("it has %q, and neither a description nor parameters", key)
	}
	return ""
}

// whyNotAlone returns "" unless a whole file is one thing with a name and no parameters, and with more than a tool has.
// Most manifests and sets of test cases look so.
func whyNotAlone(root *jsonx.Value) string {
	holdsTools := root.First(slices.Concat(schemaKeys, listKeys, geminiKeys)...) != nil ||
		root.At(extensionTools) != nil
	if root.Get("name") == nil || holdsTools || root.First("function", "toolSpec") != nil {
		return ""
	}
	if kind := root.Get("type").Str(); kind == "function" || isHostedKind(kind) {
		return ""
	}
	if key := strangeKey(root); key != "" {
		return cmp.Or(whyRecord(root), fmt.Sprintf("it has %q and no parameters, as a manifest does", key))
	}
	return ""
}

// strangeKey returns a key that is not even like one of a tool's, or "".
func strangeKey(v *jsonx.Value) string {
	for _, key := range v.Keys() {
		if _, distance := phrase.Nearest(key, Keys); distance > 2 {
			return phrase.Clip(key, 60)
		}
	}
	return ""
}
