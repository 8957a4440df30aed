package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/stats"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
)

// Breakdown is an arm's trials, over all its tool counts, cut several ways.
type Breakdown struct {
	Arm
	Tags  []Group     `json:"tags"`
	Tools []ToolScore `json:"tools"`
	// Faults, Errors and Repairs count the trials that had each kind.
	Faults     []Count     `json:"faults"`
	Errors     []Count     `json:"errors"`
	Repairs    []Count     `json:"repairs"`
	Confusions []Confusion `json:"confusions"`
	// Positions holds the pass rate by where the one needed tool stood in a list of five or more.
	Positions []Group `json:"positions"`
	Flaky     []Flaky `json:"flaky"`
	// Missed lists the needed tools that a search did not find.
	Missed []MissedTool `json:"missed,omitempty"`
	// Servers and Stolen are there where the run has several MCP servers. Stolen's Want and Got are servers.
	Servers []ServerScore `json:"servers,omitempty"`
	Stolen  []Confusion   `json:"stolen,omitempty"`
}

// Group is the pass rate of some trials.
type Group struct {
	Name string `json:"name"`
	Pass *Rate  `json:"pass"`
}

// Count is how often something was seen.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// ToolScore is how one tool fared.
type ToolScore struct {
	Tool     string `json:"tool"`
	Expected int    `json:"expected"`
	Called   int    `json:"called"`
	// Precision is the share of its calls that were wanted, and Recall the share of wanted calls that were made.
	Precision      *float64 `json:"precision"`
	Recall         *float64 `json:"recall"`
	WrongArguments []Count  `json:"wrong_arguments"`

	right int
	wrong map[string]int
}

// Mistakes counts the tool's missed calls, unwanted calls and wrong arguments.
func (t ToolScore) Mistakes() int {
	n := t.Expected + t.Called - 2*t.right
	for _, argument := range t.WrongArguments {
		n += argument.Count
	}
	return n
}

// Confusion counts the calls that went to Got where Want was expected.
type Confusion struct {
	Want  string `json:"want"`
	Got   string `json:"got"`
	Count int    `json:"count"`
}

// Flaky is a case that both passed and failed at one tool count.
type Flaky struct {
	Case      string `json:"case"`
	ToolCount int    `json:"tool_count"`
	Passes    int    `json:"passes"`
	Repeats   int    `json:"repeats"`
}

func (s *Summary) breakDown(a *arm) Breakdown {
	servers, stolen := s.byServer(a)
	return Breakdown{
		Arm:        a.Arm,
		Tags:       s.byTag(a),
		Tools:      a.toolScores(),
		Faults:     counts(a.faultKinds),
		Errors:     counts(a.errorKinds),
		Repairs:    counts(a.repairs),
		Confusions: listConfusions(a.confusions),
		Positions:  s.byPosition(a),
		Flaky:      s.flakyCases(a),
		Missed:     a.missedTools(),
		Servers:    servers,
		Stolen:     stolen,
	}
}

// byTag pools each case over the tool counts, as those are not further cases. A tag keeps its first spelling.
func (s *Summary) byTag(a *arm) []Group {
	spellings := map[string]string{}
	tallies := map[string][]stats.Tally{}
	for _, each := range s.Cases {
		total := a.verdictsOf(each)
		for _, tag := range each.Tags {
			folded := strings.ToLower(tag)
			name := cmp.Or(spellings[folded], tag)
			spellings[folded] = name
			if total.repeats > 0 {
				tallies[name] = append(tallies[name], total.wide())
			}
		}
	}
	var groups []Group
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		groups = append(groups, Group{name, rateOf(tallies[name])})
	}
	return groups
}

func (a *arm) verdictsOf(each *runfile.Case) tally {
	var total tally
	for _, c := range a.cells {
		if in := c.strata[each]; in != nil {
			total = total.plus(in.scores[passScore])
		}
	}
	return total
}

func (s *Summary) byPosition(a *arm) []Group {
	var groups []Group
	for fifth, name := range PositionNames {
		var tallies []stats.Tally
		for _, each := range s.Cases {
			if at := a.positions[each]; at != nil && at[fifth].repeats > 0 {
				tallies = append(tallies, at[fifth].wide())
			}
		}
		if len(tallies) > 0 {
			groups = append(groups, Group{name, rateOf(tallies)})
		}
	}
	return groups
}

func (s *Summary) flakyCases(a *arm) []Flaky {
	var flaky []Flaky
	cells := a.orderedCells()
	for _, each := range s.Cases {
		for _, c := range cells {
			in := c.strata[each]
			if in == nil {
				continue
			}
			if t := in.scores[passScore].wide(); t.Passes > 0 && t.Passes < t.Repeats {
				flaky = append(flaky, Flaky{s.Label(each), c.toolCount, t.Passes, t.Repeats})
			}
		}
	}
	return flaky
}

// listConfusions puts the most frequent first.
func listConfusions(confusions map[mixUp]int) []Confusion {
	var list []Confusion
	for pair, n := range confusions {
		list = append(list, Confusion{Want: pair.want, Got: pair.got, Count: n})
	}
	slices.SortFunc(list, func(a, b Confusion) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Want, b.Want), cmp.Compare(a.Got, b.Got))
	})
	return list
}

// toolScores lists the tools, those with the most mistakes first.
func (c *counters) toolScores() []ToolScore {
	var scores []ToolScore
	for _, counted := range c.byTool {
		score := *counted
		score.Precision = shareOf(score.right, score.Called)
		score.Recall = shareOf(score.right, score.Expected)
		score.WrongArguments = counts(score.wrong)
		scores = append(scores, score)
	}
	slices.SortFunc(scores, func(a, b ToolScore) int {
		return cmp.Or(b.Mistakes()-a.Mistakes(), cmp.Compare(a.Tool, b.Tool))
	})
	return scores
}

// counts lists a tally's entries, the most frequent first.
func counts(tally map[string]int) []Count {
	var list []Count
	for name, n := range tally {
		list = append(list, Count{name, n})
	}
	slices.SortFunc(list, func(a, b Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return list
}

// ListCounts words the first few counts.
func ListCounts(list []Count, limit int) string {
	texts := make([]string, len(list))
	for i, c := range list {
		texts[i] = fmt.Sprintf("%s ×%d", c.Name, c.Count)
	}
	return phrase.Some(texts, limit)
}
