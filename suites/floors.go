package suites

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// readFloors reads a rate, or a mapping of scores to rates with further floors under tags.
func (p *parser) readFloors(v *jsonx.Value, tag string) {
	if !v.Given() {
		return
	}
	if !v.Is(jsonx.Object) {
		v = jsonx.Pair("pass", v)
	}
	known := scoreNames
	if tag == "" {
		known = append([]string{"tags"}, scoreNames...)
	}
	p.report.Mapping(v, "require", known...)
	for _, member := range v.Members {
		if slices.Contains(scoreNames, member.Key) {
			rate := p.report.Number(member.Value, "a floor", 0, 1)
			p.suite.Require = append(p.suite.Require, Floor{Score: member.Key, Tag: tag, Rate: rate})
		}
	}
	byTag := v.Get("tags")
	if byTag == nil || !p.report.Mapping(byTag, "require.tags", byTag.Keys()...) {
		return
	}
	var tags []string
	for _, c := range p.suite.Cases {
		tags = append(tags, c.Tags...)
	}
	tags = slices.Compact(slices.Sorted(slices.Values(tags)))
	for _, member := range byTag.Members {
		if !words.HasTag(tags, member.Key) {
			p.report(member.Position, "no case has the tag %q%s", member.Key, phrase.Suggest(member.Key, tags))
		}
		p.readFloors(member.Value, member.Key)
	}
}
