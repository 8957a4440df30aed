package drafting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// isParroted recognises how the mock fills in a form where no script tells it to: with words out of the instructions.
func isParroted(drafts []*jsonx.Value) bool {
	return len(drafts) == 1 && strings.Contains(instructions, drafts[0].Get("prompt").Str())
}

var (
	openings = []string{
		"Please %s", "I need you to %s", "Before lunch, could you %s", "My colleague wants you to %s",
		"Quick favour this morning: %s", "When convenient, kindly %s",
	}
	remarks = []string{
		"Thanks, that helped a lot", "Good morning, how are you", "Never mind, forget it", "That was all for today",
		"Tell me a joke", "What a lovely afternoon", "Sorry, wrong window", "Nice work, well done",
	}
)

// templates stands in for the mock, with a draft for each wish that is made from the tool's name and schema.
func (o *order) templates() []*jsonx.Value {
	var drafts []*jsonx.Value
	for _, next := range o.wishes {
		calls := jsonx.NewArray()
		var requests []string
		for i := range callsOfKind[next.kind] {
			arguments := sampleArguments(o.Definition, next.gaps, 2*next.number+i)
			calls.Items = append(calls.Items, arguments)
			requests = append(requests, o.request(arguments))
		}
		prompt := fmt.Sprintf(openings[next.number%len(openings)], strings.Join(requests, "; also "))
		k := next.kind
		switch k {
		case noCall:
			prompt = remarks[(o.place+next.number)%len(remarks)]
		case lookAlike:
			k = direct // a template sounds like no other tool
		}
		draft := jsonx.Pair("kind", jsonx.NewString(string(k))).Add("prompt", jsonx.NewString(prompt+"."))
		drafts = append(drafts, draft.Add("calls", calls))
	}
	return drafts
}

func (o *order) request(arguments *jsonx.Value) string {
	name := o.Name
	if _, withoutServer, found := strings.Cut(name, "__"); found {
		name = withoutServer
	}
	return strings.Join(slices.Concat([]string{spoken(name)}, mentions("", arguments)), ", ")
}

func spoken(name string) string { return strings.Join(words.Split(name), " ") }

// mentions puts each value after the name of its parameter.
func mentions(name string, v *jsonx.Value) []string {
	var parts []string
	for _, member := range v.Members {
		parts = append(parts, mentions(member.Key, member.Value)...)
	}
	for _, item := range v.Items {
		parts = append(parts, mentions(name, item)...)
	}
	switch {
	case v.Is(jsonx.Bool):
		parts = append(parts, "with "+spoken(name))
	case v.Is(jsonx.String) || v.Is(jsonx.Number):
		parts = append(parts, spoken(name)+" "+v.String())
	}
	return parts
}

// sampleArguments gives the required parameters, and those of the gaps. Another number gives other values.
func sampleArguments(d *tool.Definition, gaps []gap, number int) *jsonx.Value {
	root := tool.SchemaOf(d).Node
	arguments := sampleObject(root, number, 0)
	for _, g := range gaps {
		node, _ := root.Property(g.parameter)
		switch {
		case g.value == nil:
			arguments.Set(g.parameter, sample(g.parameter, node, number, 0))
		case len(node.Choices()) == 0:
			arguments.Set(g.parameter, jsonx.NewArray(g.value))
		default:
			arguments.Set(g.parameter, g.value)
		}
	}
	return arguments
}
