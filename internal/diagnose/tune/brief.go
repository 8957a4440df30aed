package tune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// A brief is kept within what a small local writer can read.
const (
	mostLinesShown    = 6
	longestRequest    = 400
	longestDefinition = 4000
)

const (
	formName         = "rewrite_description"
	descriptionField = "description"
)

// brief is what the writer is told about one tool, and asked for.
type brief struct {
	tool *tool.Definition
	// rival is nil where the tool is confused with no other.
	rival    *tool.Definition
	mistakes []mistake
	// parameters are those to describe anew.
	parameters []parameter
	// tried holds what the writer has offered for this tool before.
	tried []string
}

// wantsDescription spares the description of a tool that is chosen rightly, and only misused.
func (b brief) wantsDescription() bool {
	aboutChoice := func(m mistake) bool { return m.misused == "" }
	return len(b.parameters) == 0 || slices.ContainsFunc(b.mistakes, aboutChoice)
}

// form is flat, and all of its fields are text, which is what small models fill in most surely.
func (b brief) form() *tool.Definition {
	properties := jsonx.NewObject()
	required := jsonx.NewArray()
	add := func(field, description string) {
		property := jsonx.Pair("type", jsonx.NewString("string"))
		properties.Add(field, property.Add("description", jsonx.NewString(description)))
		required.Items = append(required.Items, jsonx.NewString(field))
	}
	if b.wantsDescription() {
		add(descriptionField, "The whole new description of the tool.")
	}
	for i, p := range b.parameters {
		add(p.field(i), "The whole new description of the parameter "+p.label+".")
	}
	schema := jsonx.Pair("type", jsonx.NewString("object")).Add("properties", properties).Add("required", required)
	return &tool.Definition{Name: formName, Description: "Hand in the new text.", Parameters: schema.Append(nil)}
}

// prompt puts the task last, where a small model heeds it best.
func (b brief) prompt() string {
	name := b.tool.Name
	var missed, stolen, misused []string
	for _, m := range b.mistakes {
		request := "- " + jsonx.Quote(phrase.Clip(m.request, longestRequest))
		switch name {
		case m.missed:
			missed = appendNew(missed, request+" (it called "+cmp.Or(m.thief, m.invented, "no tool")+")")
		case m.thief:
			stolen = appendNew(stolen, request+" (the right choice: "+cmp.Or(m.missed, "no such call")+")")
		default:
			misused = appendNew(misused, request+" ("+phrase.Clip(m.message, longestRequest)+")")
		}
	}
	text := "Rewrite the description of the tool " + name + ", because a language model makes mistakes with it."
	if !b.wantsDescription() {
		text = "Rewrite the parameter descriptions of the tool " + name + ", because a language model misuses them."
	}
	text += section("The tool:", definitionLines(b.tool))
	text += section("The tool that it is confused with:", definitionLines(b.rival))
	text += section("The model should have called "+name+" for these requests, and did not:", missed)
	text += section("The model called "+name+" for these requests, and should not have:", stolen)
	text += section("The model gave "+name+" wrong arguments for these requests:", misused)
	text += section("These texts have been tried, so write something else:", bullets(b.tried))
	return text + section("Your task:", b.task())
}

func (b brief) task() []string {
	var lines []string
	if b.wantsDescription() {
		line := "In one to three sentences, say what " + b.tool.Name + " does and what kind of request it is for."
		if b.rival != nil {
			line += " Say how it differs from " + b.rival.Name + "."
		}
		lines = append(lines, line)
	}
	var labels []string
	for _, p := range b.parameters {
		labels = append(labels, p.label)
	}
	if len(labels) > 0 {
		lines = append(lines, "In one sentence each, say what value goes in these parameters, and in what form: "+
			strings.Join(labels, ", ")+".")
	}
	return append(lines, "Claim nothing that the tool cannot do. Do not copy the requests. Answer by calling "+
		formName+".")
}

func definitionLines(d *tool.Definition) []string {
	if d == nil {
		return nil
	}
	lines := []string{"name: " + d.Name, "description: " + phrase.Clip(d.Description, longestDefinition)}
	if d.Parameters != nil {
		lines = append(lines, "parameters: "+phrase.Clip(string(d.Parameters), longestDefinition))
	}
	return lines
}

func appendNew(lines []string, line string) []string {
	if len(lines) == mostLinesShown || slices.Contains(lines, line) {
		return lines
	}
	return append(lines, line)
}

func bullets(texts []string) []string {
	var lines []string
	for _, text := range texts {
		lines = append(lines, "- "+text)
	}
	return lines
}

func section(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n\n" + heading + "\n" + strings.Join(lines, "\n")
}
