package mcp

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// dialect is one way in which clients list servers.
type dialect struct {
	// list points to the servers in a file.
	list string
	// reference matches what the client fills into a text. It is nil where the client fills in nothing.
	reference func() *regexp.Regexp
}

const (
	// A default may hold one further reference.
	inBraces    = `\$\{(?:[^{}]|\{[^{}]*\})*\}`
	bare        = `\$[A-Za-z_]\w*`
	withoutSign = `\{(?:env|file):[^{}]+\}`
)

// dialects are read in order, and a later server replaces one of the same name.
var dialects = []dialect{
	{"/mcpServers", lazy.Regexp(inBraces + "|" + bare)},         // Claude, Cursor, Gemini CLI, Windsurf, Roo
	{"/servers", lazy.Regexp(inBraces)},                         // VS Code
	{"/mcp.servers", lazy.Regexp(inBraces)},                     // its settings
	{"/settings/mcp/servers", lazy.Regexp(inBraces)},            // its workspaces
	{"/mcp/servers", lazy.Regexp(inBraces + "|" + withoutSign)}, // its settings, and OpenCode 2
	{"/mcp", lazy.Regexp(withoutSign)},                          // OpenCode
	{"/mcp_servers", nil},                                       // Codex
	{"/context_servers", nil},                                   // Zed
	{"", lazy.Regexp(inBraces)},                                 // Claude Code's plugins
}

// The clients' spellings of one setting.
var (
	addressKeys  = []string{"httpUrl", "url", "serverUrl"}
	envKeys      = []string{"env", "environment"}
	headerKeys   = []string{"headers", "http_headers"}
	includedKeys = []string{"includeTools", "enabled_tools"}
	excludedKeys = []string{"excludeTools", "disabled_tools", "disabledTools"}
)

// entry is a server in a file.
type entry struct {
	jsonx.Member
	dialect
}

// entriesOf returns a file's servers in order. A project's own replace the user's of the same name.
func entriesOf(root, project *jsonx.Value) []entry {
	var entries []entry
	add := func(list *jsonx.Value, d dialect) {
		for _, member := range list.Fields() {
			// These two lists stand among other settings.
			isShared := d.list == "" || d.list == "/mcp"
			if isShared && member.Value.Get("command") == nil && member.Value.First(addressKeys...) == nil {
				continue
			}
			if i := slices.IndexFunc(entries, func(e entry) bool { return e.Key == member.Key }); i >= 0 {
				entries[i] = entry{member, d}
			} else {
				entries = append(entries, entry{member, d})
			}
		}
	}
	hasList := func(d dialect) bool { return d.list != "" && root.At(d.list) != nil }
	for _, d := range dialects {
		if d.list != "" || isPlugins(root) && !slices.ContainsFunc(dialects, hasList) {
			add(root.At(d.list), d)
		}
	}
	add(project.Get("mcpServers"), dialects[0])
	return entries
}

// isPlugins reports whether a file holds nothing but servers. Settings have commands too, as for a status line.
func isPlugins(root *jsonx.Value) bool {
	return !slices.ContainsFunc(root.Fields(), func(m jsonx.Member) bool {
		isServer := m.Value.Get("command") != nil || m.Value.First(addressKeys...) != nil
		return m.Key != "$schema" && (!isServer || m.Value.Get("type").Str() == "command")
	})
}

func isOff(e entry, root, project *jsonx.Value) bool {
	allowed := root.At("/mcp/allowed")
	return e.Value.Get("disabled").True() || e.Value.Get("enabled").False() ||
		lists(project.Get("disabledMcpServers"), e.Key) || lists(root.At("/mcp/excluded"), e.Key) ||
		len(allowed.List()) > 0 && !lists(allowed, e.Key)
}

// hidesTool reports whether the client keeps one of a server's tools from its model.
func hidesTool(e entry, root *jsonx.Value, name string) bool {
	if included := e.Value.First(includedKeys...); included.Given() && !lists(included, name) {
		return true
	}
	if lists(e.Value.First(excludedKeys...), name) || lists(root.Get("excludeTools"), name) ||
		lists(root.At("/tools/exclude"), name) {
		return true
	}
	// OpenCode matches patterns against server_tool, and the last one that matches counts.
	hidden := false
	for _, rule := range slices.Concat(root.Get("tools").Fields(), root.Get("permission").Fields()) {
		if matches, _ := path.Match(rule.Key, e.Key+"_"+name); matches {
			hidden = rule.Value.False() || rule.Value.Str() == "deny"
		}
	}
	return hidden
}

func lists(names *jsonx.Value, name string) bool {
	return slices.ContainsFunc(names.List(), func(v *jsonx.Value) bool { return strings.TrimSpace(v.Str()) == name })
}
