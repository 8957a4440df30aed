package starter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/vet"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// placeholder makes a prompt of a tool's description, with a value for each required parameter.
func placeholder(d *tool.Definition) string {
	prompt := cmp.Or(phrase.Clip(vet.FirstSentence(d.Description), 200), strings.Join(words.Split(d.Name), " "))
	root := tool.SchemaOf(d).Node
	for _, name := range root.Required() {
		node, _ := root.Property(name)
		if value := sample(node); value != "" {
			prompt += " (" + name + ": " + value + ")"
		}
	}
	return prompt + "."
}

// redirected makes a prompt of what a deprecated tool was for, and finds the tool that it names in its place.
// That is nil where it names none, or says nothing else.
func redirected(old *tool.Definition, others []*tool.Definition) (prompt string, successor *tool.Definition) {
	mentioned := strings.FieldsFunc(old.Description,
		func(r rune) bool { return strings.ContainsRune(" \n.,:;()`'\"", r) })
	i := slices.IndexFunc(others, func(d *tool.Definition) bool {
		name := toolname.Bare(d.Name)
		return len(words.Split(name)) > 1 && slices.Contains(mentioned, name)
	})
	purpose := vet.FirstSentence(old.Description)
	if i < 0 || strings.Contains(strings.ToLower(purpose), "deprecated") {
		return "", nil
	}
	return placeholder(&tool.Definition{Description: purpose, Parameters: others[i].Parameters}), others[i]
}

var samples = map[string]string{
	"date": "2031-03-01", "date-time": "2031-03-01T09:00:00Z",
	"email": "someone@example.com", "uri": "https://example.com/",
	"string": `"example"`, "integer": "1", "number": "1", "boolean": "true",
}

func sample(node *schema.Node) string {
	stated := []*jsonx.Value{node.Keyword("default"), node.Keyword("minimum")}
	for _, value := range slices.Concat(node.Keyword("examples").List(), node.Choices(), stated) {
		if value.Given() {
			return value.String()
		}
	}
	return cmp.Or(samples[node.Keyword("format").Str()], samples[node.Type()])
}
