package suites

import (
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/match"
)

var placeholder = lazy.Regexp(`\{\{ *(?:today|weekday) *\}\}`)

// readToday reads the suite's date. It is never the clock's, so that a recording replays on any day.
func (p *parser) readToday(v *jsonx.Value) {
	if v == nil {
		return
	}
	today, err := time.Parse(time.DateOnly, v.Str())
	if err != nil {
		p.report(v.Position, "today must be a date such as 2031-03-01, not %s", v)
	}
	p.today = &today
	p.suite.today = &today
}

// withToday fills in the placeholders of a system prompt.
func (p *parser) withToday(text string, at jsonx.Position) string {
	return placeholder().ReplaceAllStringFunc(text, func(found string) string {
		switch {
		case p.today == nil:
			p.warnOnce(p.file, at, found+" is sent as it is, because the suite has no `today:`")
			return found
		case strings.Contains(found, "weekday"):
			return p.today.Weekday().String()
		}
		return p.today.Format(time.DateOnly)
	})
}

// compile makes a matcher, whose days may be counted from the suite's date.
func (p *parser) compile(v *jsonx.Value) *Matcher {
	if p.today != nil {
		v = match.Dated(v, *p.today)
	}
	return match.As[Matcher](match.Compile(v, p.report))
}
