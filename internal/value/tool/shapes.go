package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	geminiKeys = []string{"functionDeclarations", "function_declarations"}
	listKeys   = []string{"tools", "functions", "result", "body", "toolConfig"}
	// Keys are the keys that a definition has in any shape.
	Keys = slices.Concat(schemaKeys, responsesKeys, []string{"name", "description", "strict", "type", "title",
		"annotations", "outputSchema", "execution", "icons", "_meta", "cache_control", "input_examples", "x-lint-off",
		InstructionsKey})
)

// extensionTools is where the package.json of a VS Code extension lists its tools.
const extensionTools = "/contributes/languageModelTools"

// ReadFile returns the definitions in a tool file.
func ReadFile(path string) ([]*Definition, error) {
	text, err := document.ReadText(path, document.MaxBytes)
	if err != nil {
		return nil, err
	}
	return ParseFile(path, text)
}

// ParseFile returns the definitions in the text of a tool file.
func ParseFile(path string, text []byte) ([]*Definition, error) {
	root, err := document.Parse(path, text)
	if mistaken := document.Mistaken(path, text, root, "a tool file"); mistaken != nil {
		return nil, mistaken
	}
	if err != nil {
		return nil, err
	}
	if reason := whyNotAlone(root); reason != "" {
		message := "this is not a tool definition: " + reason + "; " + definitionAdvice
		return nil, document.Problem{File: path, Position: root.Position, Message: message}
	}
	var problems document.Problems
	definitions := Extract(root, path, problems.In(path))
	if len(problems) == 0 && !slices.ContainsFunc(definitions, isKnownKind) {
		problems.In(path)(root.Position, "no tool definition found here; %s", definitionAdvice)
	}
	return definitions, problems.Err()
}

// Extract returns the definitions in a value: one definition, a list of them,
// or a request or listing that holds such a list.
func Extract(v *jsonx.Value, file string, report document.Reporter) []*Definition {
	e := &extractor{file: file, report: report}
	found := e.extract(v)
	shareInstructions(found)
	found = slices.DeleteFunc(found, func(d *Definition) bool { return slices.Contains(e.hidden, d) })
	if len(e.hidden) > 0 && len(found) > 0 {
		detailsOf(found[0]).cautions = append(detailsOf(found[0]).cautions,
			cautionAppOnly+": "+phrase.Some(Names(e.hidden), 5))
	}
	return found
}

type extractor struct {
	file   string
	report document.Reporter
	// refusedRecord is set once a record has been reported: the thousand after it would say the same.
	refusedRecord bool
	// hidden holds the tools that are not for a model.
	hidden []*Definition
}

func (e *extractor) extract(v *jsonx.Value) []*Definition {
	var found []*Definition
	switch kind := v.Get("type").Str(); {
	case v.Is(jsonx.Array):
		for _, item := range v.Items {
			found = append(found, e.extract(item)...)
		}
	case !v.Is(jsonx.Object):
		e.report(v.Position, "a tool definition must be a mapping, not %s", v.Kind)
	case v.At(extensionTools) != nil:
		for _, t := range v.At(extensionTools).List() {
			plain := t.Keep(func(key string) bool { return key == "name" || key == "inputSchema" })
			found = append(found, e.define(plain.Add("description", t.Get("modelDescription")), nil, false)...)
		}
	case v.First(geminiKeys...) != nil:
		for _, declaration := range Declarations(v) {
			found = append(found, e.define(declaration, nil, declaration.Get("parameters") != nil)...)
		}
	case v.First(listKeys...) != nil && v.First(schemaKeys...) == nil:
		found = e.extract(v.First(listKeys...))
		// Beside a request's tools, instructions are its system prompt. Beside MCP's they are the server's.
		if instructions := v.Get("instructions").Str(); instructions != "" && v.At("/tools/0/inputSchema") != nil {
			Instruct(found, instructions)
		}
		if kind == "namespace" {
			for _, d := range found {
				d.Description = InNamespace(v, d.Description)
				detailsOf(d).cautions = append(detailsOf(d).cautions, cautionNamespace)
			}
		}
	case v.Get("function").Is(jsonx.Object):
		return e.define(v.Get("function"), v, false)
	case v.Get("toolSpec").Is(jsonx.Object):
		spec := v.Get("toolSpec") // Bedrock's shape
		return e.define(spec.Without("inputSchema").Add("inputSchema", spec.At("/inputSchema/json")), nil, false)
	case kind == "tool_search" || kind != "" && !strings.EqualFold(kind, "function") && v.First(schemaKeys...) == nil:
		return e.foreign(v, kind)
	case isGeminiHosted(v):
		return nil
	default:
		return e.define(v, nil, false)
	}
	return found
}

// Declarations returns the functions that an entry in Gemini's shape declares, and any other entry alone.
func Declarations(entry *jsonx.Value) []*jsonx.Value {
	if declared := entry.First(geminiKeys...); declared != nil {
		return document.OneOrMany(declared)
	}
	return []*jsonx.Value{entry}
}

// Unwrap returns a definition of any API without Chat's wrapper, and its schema as it is written there.
func Unwrap(v *jsonx.Value) (function, parameters *jsonx.Value) {
	function = cmp.Or(v.First("function"), v)
	parameters = function.First(apiSchemaKeys...)
	return function, parameters
}

// InNamespace returns a tool's description after what its namespace says, which the model would else never get.
func InNamespace(namespace *jsonx.Value, description string) string {
	heading := namespace.Get("description").Str()
	if heading == "" {
		return description
	}
	return strings.TrimSpace(namespace.Get("name").Str() + ": " + heading + "\n\n" + description)
}

// isGeminiHosted finds the tools of its own, such as {"googleSearch": {}}, that Gemini lists beside the functions.
func isGeminiHosted(v *jsonx.Value) bool {
	return len(v.Members) == 1 && v.Members[0].Value.Is(jsonx.Object) && len(v.Members[0].Value.Members) == 0
}

func (e *extractor) foreign(v *jsonx.Value, kind string) []*Definition {
	if nearest, distance := phrase.Nearest(kind, []string{"function"}); distance <= 2 {
		e.report(v.Get("type").Position, "unknown tool type %q; did you mean %q?", kind, nearest)
	} else if reason := whyNotHosted(v, kind); reason != "" {
		e.refuseRecord(v, reason)
		return nil
	}
	d := &Definition{Name: foreignName(v)}
	detailsOf(d).origin = Origin{File: e.file, Source: v}
	detailsOf(d).foreign = v
	return []*Definition{d}
}

// define reads a function. wrapper is the mapping around it, in the shape of Chat Completions.
func (e *extractor) define(v, wrapper *jsonx.Value, geminiSpelling bool) []*Definition {
	declared := wrapper != nil || v.Get("type") != nil
	if reason := whyNotFunction(v, declared); reason != "" {
		e.refuseRecord(v, reason)
		return nil
	}
	d := &Definition{
		Name:        e.report.Text(v.Get("name"), "a tool's name"),
		Description: e.report.Text(v.Get("description"), "a tool's description"),
	}
	detailsOf(d).origin = Origin{File: e.file, Source: v}
	if d.Name == "" {
		e.report(v.Position, "this is not a tool definition: it has no name")
		return nil
	}
	if v.Get("inputSchema") != nil {
		d.Name = Fitted(d.Name)
	}
	if isAppOnly(v) {
		e.hidden = append(e.hidden, d)
	}
	instructions := cmp.Or(v.Get(InstructionsKey), wrapper.Get(InstructionsKey))
	detailsOf(d).instructions = strings.TrimSpace(e.report.Text(instructions, InstructionsKey))
	strict := cmp.Or(v.Get("strict"), wrapper.Get("strict"))
	d.Strict = e.report.On(strict, "strict")
	detailsOf(d).openStrict = strict.Is(jsonx.Null)
	// After a misspelt "parameters", advice on where parameters go would only repeat it.
	misspelt := e.reportMisspelt(v, d.Name)
	if !misspelt {
		detailsOf(d).origin.Parameters = readParameters(v, d.Name, geminiSpelling, e.report)
	}
	if detailsOf(d).origin.Parameters != nil {
		d.Parameters = detailsOf(d).origin.Parameters.Append(nil)
	}
	carry(d, v, wrapper)
	return []*Definition{d}
}

// reportMisspelt lets unknown keys pass, but not a misspelt "parameters", which would silently test another tool.
func (e *extractor) reportMisspelt(v *jsonx.Value, name string) (found bool) {
	for _, member := range v.Members {
		if slices.Contains(Keys, member.Key) || len(member.Key) <= 5 {
			continue
		}
		if nearest, distance := phrase.Nearest(member.Key, Keys); distance <= 2 && v.Get(nearest) == nil {
			e.report(member.Position, "unknown key %q in the tool %s; did you mean %q?", member.Key, name, nearest)
			found = true
		}
	}
	return found
}

func (e *extractor) refuseRecord(v *jsonx.Value, reason string) {
	if !e.refusedRecord {
		e.report(v.Position, "this is not a tool definition: %s; %s", reason, definitionAdvice)
		e.refusedRecord = true
	}
}
