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

// NoCall stands, in a confusion, for no tool.
const NoCall = "(no call)"

var positionNames = [...]string{"first fifth", "second fifth", "middle fifth", "fourth fifth", "last fifth"}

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

// ToolScore is how one tool fared. Precision is the share of its calls that were wanted, and Recall the share of wanted calls that were made.
type ToolScore struct {
	Tool           string   `json:"tool"`
	Expected       int      `json:"expected"`
	Called         int      `json:"called"`
	Precision      *float64 `json:"precision"`
	Recall         *float64 `json:"recall"`
	WrongArguments []Count  `json:"wrong_arguments"`

	right int
	wrong map[string]int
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

type counters struct {
	byTool                          map[string]*ToolScore
	faultKinds, errorKinds, repairs map[string]int
	confusions                      map[[2]string]int
	positions                       map[*runfile.Case]*[len(positionNames)]tally
}

func newCounters() counters {
	return counters{map[string]*ToolScore{}, map[string]int{}, map[string]int{}, map[string]int{}, map[[2]string]int{}, map[*runfile.Case]*[len(positionNames)]tally{}}
}

// eachTool visits each tool that a trial expected or called, with the number of each.
func eachTool(t *runfile.Trial, visit func(name string, expected, called int)) {
	names := append(make([]string, 0, 8), t.Expected...)
	for _, call := range t.Calls {
		if !call.Ignored {
			names = append(names, call.Name)
		}
	}
	for i, name := range names {
		if slices.Index(names, name) < i {
			continue
		}
		var seen [2]int
		for j := i; j < len(names); j++ {
			if names[j] == name {
				seen[min(1, max(0, j+1-len(t.Expected)))]++
			}
		}
		visit(name, seen[0], seen[1])
	}
}

func (c *counters) tool(name string) *ToolScore {
	if name = phrase.Clip(name, 128); c.byTool[name] == nil {
		c.byTool[name] = &ToolScore{Tool: name, wrong: map[string]int{}}
	}
	return c.byTool[name]
}

func (c *counters) count(r *Run, each *runfile.Case, t *runfile.Trial) {
	for _, repair := range t.Repairs {
		c.repairs[repair]++
	}
	if t.Status == runfile.Error {
		c.errorKinds[reasonOf(t).Kind]++
		return
	}
	eachTool(t, func(name string, expected, called int) {
		if t.Status == runfile.Pass {
			expected = max(expected, called) // where calls are free, those made were wanted
		}
		score := c.tool(name)
		score.Expected, score.Called, score.right = score.Expected+expected, score.Called+called, score.right+min(expected, called)
	})
	for i, fault := range t.Faults {
		if !slices.ContainsFunc(t.Faults[:i], func(earlier runfile.Fault) bool { return earlier.Kind == fault.Kind }) {
			c.faultKinds[string(fault.Kind)]++
		}
		switch {
		case fault.Tool == "":
		case fault.Kind == runfile.WrongTool:
			c.confusions[[2]string{fault.Want, fault.Tool}]++
		case fault.Kind == runfile.MissingCall:
			c.confusions[[2]string{fault.Tool, NoCall}]++
		case fault.Kind == runfile.ExtraCall || fault.Kind == runfile.ForbiddenCall:
			c.confusions[[2]string{NoCall, fault.Tool}]++
		case fault.Path != "" && !slices.ContainsFunc(t.Faults[:i], func(earlier runfile.Fault) bool { return earlier.Tool == fault.Tool && earlier.Path == fault.Path }):
			c.tool(fault.Tool).wrong[phrase.Clip(fault.Path, 128)]++
		}
	}
	c.countPosition(r, each, t)
}

func (c *counters) countPosition(r *Run, each *runfile.Case, t *runfile.Trial) {
	if len(t.Tools) < len(positionNames) || len(t.Expected) == 0 || slices.ContainsFunc(t.Expected, func(name string) bool { return name != t.Expected[0] }) {
		return
	}
	if at := slices.IndexFunc(t.Tools, func(index int) bool { return r.toolName(index) == t.Expected[0] }); at >= 0 {
		if c.positions[each] == nil {
			c.positions[each] = new([len(positionNames)]tally)
		}
		c.positions[each][(2*at+1)*len(positionNames)/(2*len(t.Tools))].add(t.Status == runfile.Pass)
	}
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

func (s *Summary) breakDown(a *arm) Breakdown {
	b := Breakdown{Arm: a.Arm, Tools: a.toolScores(), Faults: counts(a.faultKinds), Errors: counts(a.errorKinds), Repairs: counts(a.repairs)}
	for pair, n := range a.confusions {
		b.Confusions = append(b.Confusions, Confusion{pair[0], pair[1], n})
	}
	slices.SortFunc(b.Confusions, func(x, y Confusion) int {
		return cmp.Or(y.Count-x.Count, cmp.Compare(x.Want, y.Want), cmp.Compare(x.Got, y.Got))
	})
	byTag, byPosition, cells := map[string][]stats.Tally{}, [len(positionNames)][]stats.Tally{}, a.orderedCells()
	spellings := map[string]string{}
	for _, each := range s.Cases {
		var total tally
		for _, c := range cells {
			if in := c.strata[each]; in != nil {
				t := in.scores[0]
				if total = total.plus(t); t.passes > 0 && t.passes < t.repeats {
					b.Flaky = append(b.Flaky, Flaky{s.Label(each), c.toolCount, int(t.passes), int(t.repeats)})
				}
			}
		}
		for _, tag := range each.Tags {
			folded := strings.ToLower(tag)
			spellings[folded] = cmp.Or(spellings[folded], tag)
			if total.repeats > 0 {
				byTag[spellings[folded]] = append(byTag[spellings[folded]], total.wide())
			}
		}
		for i := range byPosition {
			if at := a.positions[each]; at != nil && at[i].repeats > 0 {
				byPosition[i] = append(byPosition[i], at[i].wide())
			}
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(byTag)) {
		b.Tags = append(b.Tags, Group{tag, rateOf(byTag[tag])})
	}
	for i, tallies := range byPosition {
		if len(tallies) > 0 {
			b.Positions = append(b.Positions, Group{positionNames[i], rateOf(tallies)})
		}
	}
	return b
}

// toolScores lists the tools, those with the most mistakes first.
func (c *counters) toolScores() []ToolScore {
	share := func(part, whole int) *float64 {
		if whole == 0 {
			return nil
		}
		return new(float64(part) / float64(whole))
	}
	var scores []ToolScore
	for _, t := range c.byTool {
		t.Precision, t.Recall, t.WrongArguments = share(t.right, t.Called), share(t.right, t.Expected), counts(t.wrong)
		scores = append(scores, *t)
	}
	slices.SortFunc(scores, func(a, b ToolScore) int { return cmp.Or(b.Mistakes()-a.Mistakes(), cmp.Compare(a.Tool, b.Tool)) })
	return scores
}

// Mistakes counts the tool's missed calls, unwanted calls and wrong arguments.
func (t ToolScore) Mistakes() int {
	n := t.Expected + t.Called - 2*t.right
	for _, argument := range t.WrongArguments {
		n += argument.Count
	}
	return n
}
