package lint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/display"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Client is an MCP client that was run.
type Client struct {
	// Name is the one that findings have. It holds the model too, where a client was run for several.
	Name    string `json:"name"`
	Version string `json:"version"`
	Model   string `json:"model"`
	// Habits says what it does to every tool alike, which no edit avoids.
	Habits []string `json:"habits"`
	// Tools holds what the model gets of each.
	Tools []GivenTool `json:"tools"`
	// asCode is set where only descriptions could be compared.
	asCode bool
}

// GivenTool is a definition as a client gives it to the model. Given is null where the model gets none.
type GivenTool struct {
	Tool  string          `json:"tool"`
	Given json.RawMessage `json:"given"`
}

func (c Client) summary() string {
	name, _, _ := strings.Cut(c.Name, "=")
	text := fmt.Sprintf("%s %s, for %s", name, c.Version, c.Model)
	if len(c.Habits) > 0 {
		text += ": " + strings.Join(c.Habits, "; ")
	}
	return text + "."
}

// clientCheck compares the definitions with what one client made of them.
type clientCheck struct {
	*linter
	*app.Sight
	name   string
	habits []string
}

func (l *linter) throughClient(sight *app.Sight) {
	c := &clientCheck{linter: l, Sight: sight, name: sight.Client, habits: []string{}}
	isNamesake := func(other *app.Sight) bool { return other != sight && other.Client == sight.Client }
	if slices.ContainsFunc(l.Sights, isNamesake) {
		c.name += "=" + sight.Model
	}
	switch {
	case sight.Scripts:
		c.habit("the model gets the tools as code, once its script lists them; only descriptions were compared")
	case sight.Hides && sight.NamesShown:
		c.habit("the model sees only the tools' names until it searches")
	case sight.Hides:
		c.habit("the model sees only the servers' names until it searches")
	}
	client := Client{Name: c.name, Version: sight.Version, Model: sight.Model, asCode: sight.Scripts}
	instructed := map[string]bool{}
	for _, seen := range sight.Tools {
		given := GivenTool{Tool: seen.Written.Name}
		if seen.Given != nil {
			given.Given = tool.Bare(seen.Given)
		}
		client.Tools = append(client.Tools, given)
		c.compare(seen)
		if server := toolname.Server(seen.Written.Name); !instructed[server] &&
			tool.InstructionsOf(seen.Written) != "" {
			instructed[server] = true
			c.compareInstructions(seen.Written)
		}
	}
	client.Habits = c.habits
	l.Clients = append(l.Clients, client)
}

func (c *clientCheck) habit(text string) {
	if !slices.Contains(c.habits, text) {
		c.habits = append(c.habits, text)
	}
}

// note adds a finding whose message goes on from the client's name.
func (c *clientCheck) note(d *tool.Definition, f Finding) {
	const longest = 200
	f.Client = c.name
	f.Message = c.name + " " + f.Message
	f.Severity = cmp.Or(f.Severity, Rules[f.Rule].Severity)
	f.Written = phrase.Clip(f.Written, longest)
	f.Given = phrase.Clip(f.Given, longest)
	c.addOn(d, f)
}

func (c *clientCheck) compare(seen app.Seen) {
	d := seen.Written
	switch {
	case c.Scripts:
		c.compareAsCode(d)
	case seen.Given == nil:
		c.note(d, Finding{Rule: "client-hidden", loss: "never given", Message: "never gives this tool to the model",
			Fix: "rename it if the client has a tool of that name, and mend any error in its schema"})
	default:
		c.compareName(seen)
		c.compareText(d, "/description", d.Description, seen.Given.Description)
		if added := strings.Replace(seen.Given.Description, d.Description, "", 1); d.Description != "" &&
			added != seen.Given.Description && strings.TrimSpace(added) != "" {
			c.note(d, Finding{Rule: "client-changed", Severity: Info, Path: "/description", loss: "text added",
				Message: fmt.Sprintf("adds %q to the description", phrase.Clip(strings.TrimSpace(added), 100)),
				Fix:     "nothing, if that is true", Written: d.Description, Given: seen.Given.Description})
		}
		schemaPair{c, d}.compareRoot(tool.SchemaOf(d).Source(), tool.SchemaOf(seen.Given).Source())
	}
}

func (c *clientCheck) compareName(seen app.Seen) {
	f := Finding{Rule: "client-renamed", Path: "/name", Written: seen.WantedName, Given: seen.Given.Name}
	switch over := len(seen.WantedName) - len(seen.Given.Name); {
	case seen.Given.Name == seen.WantedName:
		return
	case over > 0:
		f.loss = "name cut"
		f.Message = "cuts the name, to " + seen.Given.Name
		f.Fix = fmt.Sprintf("shorten the tool's name or the server's by %s", phrase.Count(over, "character"))
	default:
		f.Severity = Info
		f.loss = "name respelled"
		f.Message = "respells the name, as " + seen.Given.Name
		f.Fix = "use only letters, digits and underscores, so that descriptions which mention the name stay right"
	}
	c.note(seen.Written, f)
}

// singleSpaced returns a text with single spaces, as clients indent what they quote.
func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// keptOf returns how many characters of a text's start another text holds.
func keptOf(written, given string) int {
	characters := []rune(singleSpaced(written))
	given = singleSpaced(given)
	lost := sort.Search(len(characters), func(n int) bool { return !strings.Contains(given, string(characters[:n+1])) })
	// Any text holds a few characters by chance.
	const byChance = 16
	if lost < min(byChance, len(characters)) {
		return 0
	}
	return lost
}

func length(text string) int { return len([]rune(singleSpaced(text))) }

func (c *clientCheck) compareText(d *tool.Definition, path, written, given string) {
	f := Finding{Rule: "client-description", Path: path, Written: written, Given: given}
	switch kept := keptOf(written, given); {
	case kept == length(written):
		return
	case kept > 0:
		f.loss = "description cut"
		f.Message = fmt.Sprintf("cuts the description after %d of %d characters", kept, length(written))
		f.Fix = fmt.Sprintf("say what matters in the first %d characters", kept)
	case path == "/description":
		f.loss = "description dropped"
		f.Message = "drops the tool's description"
		f.Fix = "make the name say what the tool does"
	default:
		f.loss = "parameter descriptions dropped"
		f.Message = "drops the parameter's description"
		const format = "make the schema smaller than its %d bytes, as by splitting the tool, " +
			"or explain the parameters in the tool's own description"
		f.Fix = fmt.Sprintf(format, len(d.Parameters))
	}
	c.note(d, f)
}

// compareAsCode can only look for the descriptions, as the schemas have become declarations in a language.
func (c *clientCheck) compareAsCode(d *tool.Definition) {
	if strings.Contains(c.Later, "truncated output") || strings.Contains(c.Later, "tokens truncated") {
		c.habit("it cut its own list of the tools short, so none was compared")
		return
	}
	c.compareText(d, "/description", d.Description, c.Later)
	for _, member := range tool.SchemaOf(d).Source().Get("properties").Fields() {
		firstLine, _, _ := strings.Cut(member.Value.Get("description").Str(), "\n")
		c.compareText(d, jsonx.Child("/parameters/properties", member.Key)+"/description", firstLine, c.Later)
	}
}

func (c *clientCheck) compareInstructions(d *tool.Definition) {
	written := tool.InstructionsOf(d)
	whole := length(written)
	first, later := keptOf(written, c.First), keptOf(written, c.Later)
	if first == whole {
		return
	}
	f := Finding{Rule: "client-instructions", loss: "instructions cut", Client: c.name, Severity: Warning}
	f.Message = fmt.Sprintf("%s gives the model %d of the %d characters of the server's instructions", c.name, first,
		whole)
	if later > first {
		f.Message += fmt.Sprintf(", and %d after a search", later)
	}
	f.Fix = "move what a tool needs into its own description"
	if first > 0 {
		f.Fix = fmt.Sprintf("say what the server is for in the first %d characters, and %s", first, f.Fix)
	}
	f.File = tool.OriginOf(d).File
	c.report(f)
}

// clientTable has a row for each tool that some client alters, and a column for each client. It may be "".
func (r *Result) clientTable() string {
	table := &display.Table{Head: []string{"tool"}, Labels: 1 + len(r.Clients)}
	for _, client := range r.Clients {
		table.Head = append(table.Head, client.Name)
	}
	rows := map[string][][]string{}
	for _, f := range r.Findings {
		column := slices.Index(table.Head[1:], f.Client)
		if column < 0 {
			continue
		}
		if rows[f.Tool] == nil {
			rows[f.Tool] = make([][]string, len(r.Clients))
		}
		if !slices.Contains(rows[f.Tool][column], f.loss) {
			rows[f.Tool][column] = append(rows[f.Tool][column], f.loss)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		height := len(slices.MaxFunc(rows[name], func(a, b []string) int { return len(a) - len(b) }))
		for line := range height {
			row := make([]string, len(table.Head))
			if line == 0 {
				row[0] = cmp.Or(phrase.Clip(name, 32), "(the server)")
			}
			for column, losses := range rows[name] {
				if line < len(losses) {
					row[column+1] = losses[line]
				} else if line == 0 && r.Clients[column].asCode {
					row[column+1] = "as code"
				} else if line == 0 {
					row[column+1] = "as written"
				}
			}
			table.Rows = append(table.Rows, row)
		}
	}
	if len(table.Rows) == 0 {
		return ""
	}
	var text strings.Builder
	_ = table.Write(&text) // a builder takes anything
	return text.String()
}
