package audit

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/suites/load"
)

// The search of a folder stops at these limits.
const (
	deepest     = 3
	mostFiles   = 2000
	largestFile = 1 << 20
	mostSources = 12
)

var (
	hiddenWithServers = []string{".cursor", ".vscode", ".gemini", ".claude"}
	generated         = []string{"node_modules", "venv", "site-packages", "vendor", "testdata", "tests", "test"}
	interpreters      = map[string]string{".py": "python", ".js": "node", ".mjs": "node", ".ts": "npx tsx"}

	listsServers = lazy.Regexp(`"(mcpServers|servers)"\s*:\s*\{`)
	definesTools = lazy.Regexp(`\b(parameters|inputSchema|input_schema)"?\s*:`)
	servesMCP    = lazy.Regexp(`\b(FastMCP|McpServer|MCPServer)\(|\bmcp\.server\b|sdk/server/`)
	callsModel   = lazy.Regexp(`(?m)^\s*(from|import) ` +
		`(openai|anthropic|agents|pydantic_ai|langchain\w*|google\.genai)\b|` +
		`from ["'](ai|openai|@anthropic-ai/sdk|@openai/agents|@langchain/[\w-]+)["']`)
)

// FindSources returns a command for each file in the working folder that seems to hold tools. It only reads.
func FindSources() (commands []string) {
	files := 0
	_ = fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // what cannot be read holds no source
		case files >= mostFiles || len(commands) >= mostSources:
			return fs.SkipAll
		case entry.IsDir() && name != "." && isSkipped(name):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		files++
		if words := sourceIn(name); words != nil {
			commands = append(commands, "tooltrial audit "+shellquote.Join(words...))
		}
		return nil
	})
	return commands
}

func isSkipped(folder string) bool {
	base := path.Base(folder)
	hidden := strings.HasPrefix(base, ".") && !slices.Contains(hiddenWithServers, base)
	return hidden || slices.Contains(generated, base) || strings.Count(folder, "/") >= deepest
}

// sourceIn returns the arguments that audit a file, or nil.
func sourceIn(name string) []string {
	extension := path.Ext(name)
	interpreter := interpreters[extension]
	isData := slices.Contains([]string{".json", ".yaml", ".yml"}, extension)
	if info, err := os.Stat(name); err != nil || info.Size() > largestFile || !isData && interpreter == "" {
		return nil
	}
	text, _ := os.ReadFile(name)
	command := interpreter + " " + shellquote.Join(name)
	switch {
	case isData && listsServers().Match(text):
		return []string{"--mcp-config", name}
	case isData && definesTools().Match(text) && !load.IsSuite(name):
		if tools, err := tool.ReadFile(name); err == nil && len(tools) > 0 {
			return []string{name}
		}
	case !isData && servesMCP().Match(text):
		return []string{"--mcp", command}
	case !isData && callsModel().Match(text) && strings.Contains(string(text), "tool"):
		return []string{"--app", command}
	}
	return nil
}
