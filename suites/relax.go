package suites

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/schema"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// readRelax reads the checks that a step lets go. They hold for its expected values too.
func (p *parser) readRelax(step *Step, v *jsonx.Value) {
	p.relax = schema.Relax{}
	for _, item := range document.OneOrMany(v) {
		known := schema.ParseRelax(item.Str(), &p.relax)
		if !known {
			p.report(item.Position, "relax takes %s, not %s", strings.Join(schema.RelaxNames, ", "), item)
			continue
		}
		step.Relax = append(step.Relax, item.Text)
	}
	slices.Sort(step.Relax)
	step.Relax = slices.Compact(step.Relax)
}

// nodeOf returns the schema that the expected values of the step being read must fit.
func (p *parser) nodeOf(t *Tool) *schema.Node { return tool.SchemaOf(t).Relaxed(p.relax).Node }
