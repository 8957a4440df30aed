package drafting

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
)

// sampleDepth ends the samples of a schema that refers to itself.
const sampleDepth = 4

// shapes holds what a text looks like, by its format or by the last word of its parameter's name.
var shapes = map[string]string{
	"date": "2031-03-%02d", "date-time": "2031-03-%02dT09:00:00Z", "uuid": "00000000-0000-4000-8000-%012d",
	"email": "user%d@example.com", "uri": "https://example.com/%d", "url": "https://example.com/%d",
	"path": "/data/notes%d.txt", "paths": "/data/notes%d.txt", "file": "notes%d.txt", "id": "A%d",
}

func sampleObject(node *schema.Node, number, depth int) *jsonx.Value {
	object := jsonx.NewObject()
	for _, name := range node.Required() {
		if inner, _ := node.Property(name); depth < sampleDepth {
			object.Set(name, sample(name, inner, number, depth+1))
		}
	}
	return object
}

// sample makes up a value that the schema is likely to accept. One that it does not is dropped like any other draft.
func sample(name string, node *schema.Node, number, depth int) *jsonx.Value {
	if choices := node.Choices(); len(choices) > 0 {
		return choices[number%len(choices)]
	}
	switch node.Type() {
	case "object":
		return sampleObject(node, number, depth)
	case "array":
		if depth >= sampleDepth {
			return jsonx.NewArray()
		}
		return jsonx.NewArray(sample(name, node.Item(0), number, depth+1))
	case "boolean":
		return jsonx.NewBool(true)
	case "integer", "number":
		plain := jsonx.NewNumber(strconv.Itoa(number))
		return firstAllowed(node, plain, node.Keyword("minimum"), node.Keyword("maximum"))
	}
	return firstAllowed(node, jsonx.NewString(sampleText(name, node, number)), node.Keyword("examples").List()...)
}

func firstAllowed(node *schema.Node, preferred *jsonx.Value, others ...*jsonx.Value) *jsonx.Value {
	for _, v := range slices.Concat([]*jsonx.Value{preferred}, others) {
		if v.Given() && node.Forbids(v) == nil {
			return v
		}
	}
	return preferred
}

func sampleText(name string, node *schema.Node, number int) string {
	const daysInEveryMonth = 28
	parts := append([]string{"sample"}, words.Split(name)...)
	last := parts[len(parts)-1]
	for _, hint := range []string{node.Keyword("format").Str(), last} {
		if hint == "date" || hint == "date-time" {
			return fmt.Sprintf(shapes[hint], 1+number%daysInEveryMonth)
		}
		if shape, known := shapes[hint]; known {
			return fmt.Sprintf(shape, number)
		}
	}
	return last + strconv.Itoa(number)
}
