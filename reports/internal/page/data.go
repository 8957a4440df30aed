package page

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/breakdown"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/reports/internal/samples"
	"github.com/tooltrial/tooltrial/reports/internal/summary"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// data is what the script draws from. Its parts refer to each other by index, with -1 for none.
type data struct {
	Sweep       bool          `json:"sweep"`
	SharedDraw  bool          `json:"sharedDraw"`
	Rounds      bool          `json:"rounds,omitempty"`
	Scores      []string      `json:"scores"`
	Positions   []string      `json:"positions"`
	Columns     []dataColumn  `json:"columns"`
	Arms        []dataArm     `json:"arms"`
	Cases       []dataCase    `json:"cases"`
	Definitions []definition  `json:"definitions"`
	Outcomes    []dataOutcome `json:"gists"`
	// Findings holds, for each of the leads, the case and the column of each of its rows.
	Findings [][][2]int `json:"findings"`
	// Trials holds seven numbers for every trial: its case, column, repeat, outcome, position, command and detail.
	Trials []int `json:"trials"`
	// Commands holds three texts for each command, which give it when joined.
	Commands []int    `json:"commands"`
	Details  []detail `json:"details"`
	Texts    []string `json:"texts"`
	// Omissions says what the page leaves out.
	Omissions []string `json:"omissions"`
}

type dataColumn struct {
	tally.Arm
	Name     string `json:"name"`
	Count    string `json:"count"`
	Label    string `json:"label"`
	Baseline bool   `json:"baseline,omitempty"`
	// Against holds the columns that this one is compared with, the baseline's first.
	Against []int `json:"against,omitempty"`
	// Smallest is the column with which a sweep compares this count.
	Smallest *int `json:"smallest,omitempty"`
}

// dataArm is what a tool's page says of one arm.
type dataArm struct {
	tally.Arm
	Name       string                 `json:"name"`
	Tools      []breakdown.ToolScore  `json:"tools,omitempty"`
	Confusions []breakdown.Confusion  `json:"confusions,omitempty"`
	Missed     []breakdown.MissedTool `json:"missed,omitempty"`
	// Lacks names the suites' tools, and the baseline's, that none of its trials was offered.
	Lacks []string `json:"lacks,omitempty"`
}

type dataOutcome struct {
	Status runfile.Status  `json:"status"`
	Scores string          `json:"scores"`
	Wanted []dataTool      `json:"wanted,omitempty"`
	Called []dataTool      `json:"called,omitempty"`
	Faults []samples.Fault `json:"faults,omitempty"`
}

type dataTool struct {
	Name       string `json:"name"`
	Definition int    `json:"definition"`
}

// side is the run or its baseline, with the places that its parts have in the data.
type side struct {
	summary     *summary.Summary
	baseline    bool
	records     []samples.Record
	firstColumn int
	cases       map[*runfile.Case]int
	definitions map[int]int
}

// builder gathers the data.
type builder struct {
	*Input
	data
	sides    []*side
	texts    texts
	outcomes map[*samples.Outcome]int
}

func (in *Input) data(records []samples.Record) *data {
	b := &builder{Input: in, texts: newTexts(), outcomes: map[*samples.Outcome]int{}}
	addFindings := b.lintMeanwhile()
	b.Sweep = in.Summary.Header.Sweep
	b.SharedDraw = in.Summary.Header.Draw == runfile.SharedDraw
	b.Rounds = len(in.Summary.Decisions) > 0
	b.Scores = tally.ScoreNames[1:]
	b.Positions = breakdown.PositionNames[:]
	b.sides = []*side{{summary: in.Summary, records: records}}
	if in.Baseline != nil {
		b.sides = append(b.sides, &side{
			summary: in.Baseline, baseline: true, records: in.Baseline.Records(), firstColumn: len(in.Summary.Cells),
		})
	}
	b.addColumns()
	b.addCases()
	b.addDefinitions()
	b.addArms()
	b.addTrials(b.addDetails())
	addFindings()
	b.Texts = b.clippedTexts()
	return &b.data
}

func (b *builder) addColumns() {
	for _, c := range b.columns() {
		b.Columns = append(b.Columns, dataColumn{
			Arm: c.Arm, Name: c.armName(), Count: b.Summary.CountName(c.Cell), Label: b.Summary.CountLabel(c.Cell),
			Baseline: c.baseline,
		})
	}
	if b.Baseline != nil {
		b.pairColumns(b.Summary.Baseline.Comparisons, b.sides[1])
	}
	b.pairColumns(b.Summary.Comparisons, b.sides[0])
	for _, budget := range b.Summary.Budgets {
		smallest := b.columnOf(budget.Arm, budget.Reference)
		for _, count := range budget.Counts {
			b.Columns[b.columnOf(budget.Arm, count.ToolCount)].Smallest = &smallest
		}
	}
}

func (b *builder) pairColumns(comparisons []wording.Comparison, other *side) {
	for column, cell := range b.Summary.Cells {
		at := slices.IndexFunc(comparisons, func(c wording.Comparison) bool { return c.New == cell.Arm })
		if at < 0 {
			continue
		}
		if twin := twinColumn(cell, other.summary, comparisons[at].Base); twin >= 0 {
			b.Columns[column].Against = append(b.Columns[column].Against, other.firstColumn+twin)
		}
	}
}

// twinColumn returns the column of an arm with which a cell is compared, or -1.
func twinColumn(cell rates.Cell, other *summary.Summary, against tally.Arm) int {
	base := other.Run.ByArm[against]
	if base == nil {
		return -1
	}
	twin := base.TwinOf(cell.Tallies)
	return slices.IndexFunc(other.Cells, func(c rates.Cell) bool { return c.Tallies == twin })
}

func (b *builder) addArms() {
	for _, each := range b.Summary.Breakdowns {
		b.Arms = append(b.Arms,
			dataArm{each.Arm, each.Arm.String(), each.Tools, each.Confusions, each.Missed, b.lacking(each.Arm)})
	}
}

// lacking is empty behind a search, which may have a tool and never find it.
func (b *builder) lacking(arm tally.Arm) []string {
	series := b.Summary.Run.ByArm[arm]
	if series.Searches {
		return nil
	}
	offers := series.Offers()
	var names []string
	for _, d := range b.Definitions {
		if _, offered := offers[d.Name]; !offered && d.Variant == "" {
			names = append(names, d.Name)
		}
	}
	return names
}

func (b *builder) addTrials(details map[*samples.Record]int) {
	for _, s := range b.sides {
		command := -1
		for i := range s.records {
			record := &s.records[i]
			if !s.baseline && (i == 0 || squareOf(s, record) != squareOf(s, &s.records[i-1])) {
				command = b.addCommand(record)
			}
			detail, kept := details[record]
			if !kept {
				detail = -1
			}
			b.Trials = append(b.Trials, s.cases[record.Case], s.firstColumn+record.Column, record.Repeat,
				b.outcomeIndex(s, record.Outcome), record.Fifth, command, detail)
		}
	}
}

// addCommand stores a command in three parts, as all but the middle one are shared by many.
func (b *builder) addCommand(record *samples.Record) int {
	command := b.Rerun(summary.Row{Case: record.Case, Cell: &b.Summary.Cells[record.Column], Column: record.Column})
	if command == "" {
		return -1
	}
	start := max(strings.Index(command, " --case "), 0)
	end := max(strings.LastIndex(command, " --model "), start)
	for _, part := range []string{command[:start], command[start:end], command[end:]} {
		b.Commands = append(b.Commands, b.texts.whole(part))
	}
	return len(b.Commands)/3 - 1
}

func (b *builder) outcomeIndex(s *side, o *samples.Outcome) int {
	if index, known := b.outcomes[o]; known {
		return index
	}
	b.outcomes[o] = len(b.Outcomes)
	outcome := dataOutcome{o.Status, string(o.Scores[:]), s.tools(o.Wanted), s.tools(o.Called), o.Faults}
	b.Outcomes = append(b.Outcomes, outcome)
	return b.outcomes[o]
}

func (s *side) tools(refs []samples.ToolRef) []dataTool {
	var tools []dataTool
	for _, ref := range refs {
		tools = append(tools, dataTool{ref.Name, s.definitionOf(ref.Index)})
	}
	return tools
}

func (s *side) definitionOf(index int) int {
	if at, known := s.definitions[index]; known {
		return at
	}
	return -1
}
