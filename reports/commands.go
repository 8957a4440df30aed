package reports

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/reports/internal/page"
)

// suggestion is a command, and what it is for. The zero value is none.
type suggestion struct{ purpose, command string }

// adviser fits commands to a result.
type adviser struct {
	*Report
	given flags
	// live is set where a model was asked, and so can be asked again.
	live bool
}

// commands returns the one that reruns the first finding, and any that fills a recording's gaps or replaces a
// baseline. It writes them so that a shell takes them, comments and all. A run that no command made has none.
func (r *Report) commands() page.Section {
	h := r.summary.Header
	if len(h.Command) < 2 || len(h.Suites) == 0 || len(r.summary.Cells) == 0 {
		return page.Section{}
	}
	a := adviser{Report: r, given: flagsOf(h)}
	a.live = !a.given.has("--replay", "--answers")
	all := []suggestion{a.record()}
	if findings := r.leading(); len(findings) > 0 && all[0].command == "" {
		all = append(all, suggestion{"rerun a case of the first finding", r.rerun(findings[0].Example())})
	}
	if r.Verdict.Status != Incomplete {
		all = append(all, a.accept())
	}
	var lines []string
	for _, s := range all {
		if strings.Contains(s.command, withhold.Placeholder) {
			s.purpose += "; fill in what is " + withhold.Placeholder
		}
		if s.command != "" {
			lines = append(lines, "# "+phrase.Printable(s.purpose), s.command)
		}
	}
	return page.Section{Code: strings.Join(lines, "\n")}
}
