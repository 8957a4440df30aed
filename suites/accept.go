package suites

import (
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// readAccepted reads the cases whose loss a team accepts. It takes no glob, so that each shows in a diff.
func (p *parser) readAccepted(v *jsonx.Value) {
	if !v.Given() {
		return
	}
	if !v.Is(jsonx.Object) {
		p.report(v.Position, "accept gives a reason for each case, as in accept: {some-id: we no longer offer that}")
	}
	for _, entry := range v.Fields() {
		c := p.ids[entry.Key]
		reason := strings.TrimSpace(entry.Value.Str())
		switch {
		case c == nil:
			ids := slices.Sorted(maps.Keys(p.ids))
			p.report(entry.Position, "no case has the id %q%s", entry.Key, phrase.Suggest(entry.Key, ids))
		case reason == "":
			p.report(entry.Position, "say in words why the loss of %s is accepted", entry.Key)
		default:
			c.Accepted = reason
		}
	}
}
