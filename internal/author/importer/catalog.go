package importer

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// maxDefinitionBytes is the limit on distinct definitions and schemas, which stay in memory at many times their size.
const maxDefinitionBytes = 8 << 20

var (
	errBadSchema = errors.New(
		"a definition or a schema in the request is invalid; `tooltrial lint` on the request says why")
	errTooManyTools = fmt.Errorf(
		"the traffic holds more than the limit of %d MiB of distinct definitions", maxDefinitionBytes>>20)
	errNameClash = errors.New("a tool in a namespace shares its name with another, which a suite cannot tell apart")
)

// toolset is a list of tools. Exchanges that offer the same list share one.
type toolset struct {
	tools []*tool.Definition
	key   string
}

// finding is what becomes of an offer.
type finding struct {
	set     *toolset
	changes []string
	err     error
}

// catalog holds each distinct definition, list of tools and output schema once.
type catalog struct {
	masks       withhold.Redactor
	keys        withhold.Secrets
	findings    map[string]*finding
	sets        map[string]*toolset
	definitions map[string]*tool.Definition
	formats     map[string]*jsonx.Value
	size        int
}

func newCatalog(masks withhold.Redactor, keys withhold.Secrets) *catalog {
	return &catalog{
		masks:       masks,
		keys:        keys,
		findings:    map[string]*finding{},
		sets:        map[string]*toolset{},
		definitions: map[string]*tool.Definition{},
		formats:     map[string]*jsonx.Value{},
	}
}

func (c *catalog) find(o offer) *finding {
	heading := []string{o.api.Name, o.echo.Raw, strconv.FormatBool(o.allowed == nil), stable.Hash(o.allowed...)}
	key := stable.Hash(append(heading, o.tools...)...)
	if c.findings[key] == nil {
		f := new(finding)
		f.set, f.err = c.build(o, f)
		c.findings[key] = f
	}
	return c.findings[key]
}

func (c *catalog) build(o offer, f *finding) (*toolset, error) {
	members, err := o.members()
	if err != nil {
		return nil, err
	}
	set := new(toolset)
	var contents []string
	first := map[string]member{}
	for _, m := range members {
		d, err := c.definition(o, m)
		if err != nil {
			return nil, err
		}
		if d == nil {
			f.changes = append(f.changes, "a tool of a form that a suite cannot hold is left out")
			continue
		}
		if m.namespace != "" {
			f.changes = append(f.changes, "the tools of a namespace are offered on their own, with its description")
		}
		earlier, taken := first[d.Name]
		switch {
		case !o.allows(d, m):
			f.changes = append(f.changes, "under `allowed_tools`, only the allowed tools are offered")
		case taken && earlier.namespace != m.namespace:
			return nil, errNameClash
		case taken:
			f.changes = append(f.changes, "of several tools with one name, only the first is offered")
		default:
			first[d.Name] = m
			set.tools = append(set.tools, d)
			contents = append(contents, string(tool.Bare(d)))
		}
		if m.value.First("authorization", "headers") != nil {
			f.changes = append(f.changes, "a hosted tool's credentials are left out")
		}
	}
	set.key = stable.Hash(contents...)
	c.sets[set.key] = cmp.Or(c.sets[set.key], set)
	return c.sets[set.key], nil
}

// definition returns nil for what is no tool of ours, such as one of Gemini's own.
func (c *catalog) definition(o offer, m member) (*tool.Definition, error) {
	v := c.masks.Value(o.asUsed(m).Without("authorization", "headers"))
	text := v.String()
	key := stable.Hash(text)
	if d, known := c.definitions[key]; known {
		return d, nil
	}
	var problems document.Problems
	found := tool.Extract(withhold.MaskKeys(v, c.keys), "", problems.In(""))
	if len(problems) > 0 || len(found) > 1 {
		return nil, errBadSchema
	}
	if len(found) == 0 {
		return nil, nil
	}
	if tool.SchemaOf(found[0]).Check() != nil {
		return nil, errBadSchema
	}
	if err := c.spend(len(text)); err != nil {
		return nil, err
	}
	c.definitions[key] = found[0]
	return found[0], nil
}

func (c *catalog) spend(size int) error {
	if c.size+size > maxDefinitionBytes {
		return errTooManyTools
	}
	c.size += size
	return nil
}

// format returns a request's structured output as a suite writes it, or nil.
func (c *catalog) format(given gjson.Result) (*jsonx.Value, error) {
	v, _ := jsonx.ParseLoose([]byte(given.Raw))
	if !v.Get("schema").Is(jsonx.Object) {
		return nil, nil
	}
	format := jsonx.NewObject()
	for _, key := range []string{"name", "description", "strict", "schema"} {
		format.Add(key, c.masks.Value(v.First(key)))
	}
	text := format.String()
	if known := c.formats[text]; known != nil {
		return known, nil
	}
	if tool.SchemaOf(formatTool(format)).Check() != nil {
		return nil, errBadSchema
	}
	if err := c.spend(len(text)); err != nil {
		return nil, err
	}
	c.formats[text] = format
	return format, nil
}

func formatTool(format *jsonx.Value) *tool.Definition {
	if format == nil {
		return nil
	}
	return &tool.Definition{Name: "output", Parameters: format.Get("schema").Append(nil)}
}
