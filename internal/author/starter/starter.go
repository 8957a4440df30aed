// Package starter writes a first suite for a set of tools.
// It assumes that the tools have been loaded, and trusts no draft of a model's until it has checked it.
package starter

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/author/suitewriter"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/trial/rounds"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Example is the suite for someone who has no tools yet.
//
//go:embed starter.yaml
var Example []byte

// Suite is a suite to be written.
type Suite struct {
	Tools []*tool.Definition
	// ToolFile is the path by which the suite refers to its tools. If empty, they are written inline.
	ToolFile string
	// Writer, if set, drafts the cases, and Say is told of each draft that is dropped.
	Writer *rounds.Experiment
	Say    func(format string, args ...any)

	document suitewriter.Document
	ids      suitewriter.IDs
}

// YAML writes the suite.
func (s *Suite) YAML() ([]byte, error) {
	s.ids = suitewriter.IDs{}
	tools := jsonx.NewArray()
	cases := jsonx.NewArray()
	for _, d := range s.Tools {
		tools.Items = append(tools.Items, jsonx.MustParse(string(tool.Bare(d))))
		if !tool.IsFunction(d) {
			continue
		}
		drafted, err := s.drafts(d)
		if err != nil {
			return nil, err
		}
		if len(drafted) == 0 {
			drafted = append(drafted, s.newCase(d.Name, placeholder(d), "placeholder").Add("expect", texts(d.Name)))
		}
		cases.Items = append(cases.Items, drafted...)
	}
	farewell := s.newCase("no-call", "Thank you, goodbye!", "no-call").Add("expect", jsonx.NewArray())
	cases.Items = append(cases.Items, farewell)
	if s.ToolFile != "" {
		tools = jsonx.NewString(s.ToolFile)
	}
	root := jsonx.Pair("tools", tools).Add("cases", cases)
	if s.Writer != nil {
		s.document.Comment(root, "The cases tagged model-written are drafts by "+s.Writer.Writer.Name+
			". Review each before you rely on it, then remove the tag.")
	}
	s.document.Comment(root, "A case tagged placeholder only repeats its tool's description, which is too easy. "+
		"Put a user's words in its place, and add the arguments that you expect.")
	return s.document.YAML(root)
}

func (s *Suite) newCase(id, prompt string, tags ...string) *jsonx.Value {
	return jsonx.Pair("id", jsonx.NewString(s.ids.For(id))).
		Add("tags", texts(tags...)).
		Add("prompt", jsonx.NewString(prompt))
}

func texts(all ...string) *jsonx.Value {
	list := jsonx.NewArray()
	for _, text := range all {
		list.Items = append(list.Items, jsonx.NewString(text))
	}
	return list
}

var firstSentence = regexp.MustCompile(`^.*?(?:\.\s|。|\n|$)`)

// placeholder makes a prompt of a tool's description, with a value for each required parameter.
func placeholder(d *tool.Definition) string {
	prompt := strings.TrimRight(firstSentence.FindString(strings.TrimSpace(d.Description)), ".。 \r\n")
	prompt = cmp.Or(phrase.Clip(prompt, 200), strings.Join(words.Split(d.Name), " "))
	root := tool.SchemaOf(d).Node
	for _, name := range root.Required() {
		node, _ := root.Property(name)
		if value := sample(node); value != "" {
			prompt += " (" + name + ": " + value + ")"
		}
	}
	return prompt + "."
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
