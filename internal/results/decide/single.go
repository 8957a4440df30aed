package decide

import (
	"math"
	"slices"

	"github.com/tooltrial/tooltrial/internal/results/stats"
)

// Finding is what is shown of one case. Most have none.
type Finding string

// The findings.
const (
	// Broke is for a case that the base side passes across variations, and the new side does not.
	// Healed is the reverse.
	Broke  Finding = "broke"
	Healed Finding = "healed"
	// Fragile is for a case that flips with the wording.
	Fragile Finding = "fragile"
	// Unconfirmed is for a case that was lost as written, where no variation could say why. Such a case counts as Broke
	// if the edit touched its tools.
	Unconfirmed Finding = "unconfirmed"
)

// mostChecked is how many variations a suspect gets at most. If none passes on either side, the fewest are enough to
// name it, and it takes all of them to fail a gate.
const fewestChecked, mostChecked = 8, 24

// proof is what it takes to settle a suspect: a case that one side passed and the other failed under some wording.
// It is followed through the variations. Each such loss scores 1, and each other outcome costs the penalty.
type proof struct{ broke, cleared, penalty float64 }

// proofAmong asks more of a large suite, since its unluckiest case is unluckier. Simulation set the constants.
func (r Rule) proofAmong(cases int) proof {
	const usualAlpha = 0.05
	tenfolds := math.Log10(float64(cases) * usualAlpha / r.Alpha)
	return proof{broke: 5 + 1.75*tenfolds, cleared: min(-1.5, -3+tenfolds), penalty: 1 + 0.6*tenfolds}
}

// Examine follows a single case, as [Rule.Next] does each of its own. The finding is final once there are no asks.
func (r Rule) Examine(c Case) (Finding, []Ask) {
	if c.New.Repeats == 0 {
		return "", []Ask{{Side: New}}
	}
	return c.follow(New, r.proofAmong(1))
}

func (r Rule) examine(c Case, among int) (finding Finding, asks []Ask) {
	switch {
	case c.Rescored > 0 || c.Withheld:
		return Broke, nil
	case c.Kind == Identical && c.Base.Repeats > 0 && c.Change() > 0:
		return Healed, nil
	case c.Kind == Unchanged:
		return r.repeat(c, among)
	case (c.Kind == BaseGone || c.drifted()) && c.lostUnder(New, 0):
		finding, asks = c.followUnexplained(c.Touched || r.TouchesAll || c.drifted())
	case c.Kind == Edited && c.isSuspect(New):
		finding, asks = c.follow(New, r.proofAmong(among))
	}
	if finding == "" && len(asks) == 0 && !r.Gate && c.Kind == Edited && c.isSuspect(Base) {
		finding, asks = c.follow(Base, r.proofAmong(among))
	}
	if finding == "" && len(asks) == 0 && (c.flips(Base) || c.flips(New)) {
		return Fragile, nil
	}
	return finding, asks
}

// lostUnder reports whether the weak side failed under a wording that the other passed.
func (c Case) lostUnder(weak Side, variation int) bool {
	return c.outcome(weak, variation) == Failed && c.outcome(weak.other(), variation) == Passed
}

func (c Case) isSuspect(weak Side) bool {
	for variation := range 1 + c.variationsAsked(weak) {
		if c.lostUnder(weak, variation) {
			return true
		}
	}
	return false
}

// flips reports whether a side has passed under one wording and failed under another.
func (c Case) flips(side Side) bool {
	has := func(outcome Outcome) bool {
		return c.outcome(side, 0) == outcome || slices.Contains(c.Varied[side], outcome)
	}
	return has(Passed) && has(Failed)
}

// record counts how a suspect's wordings went, from the side that may be the weaker.
type record struct {
	// lost counts those that only the other side passed, and spoiled those that neither did.
	lost, passed, spoiled float64
	// asks holds the other side's trials that are missing.
	asks []Ask
}

func (c Case) recordOf(weak Side) record {
	var seen record
	for variation := range 1 + c.variationsAsked(weak) {
		switch other := c.outcome(weak.other(), variation); {
		case c.outcome(weak, variation) == Passed:
			seen.passed++
		case other == Passed:
			seen.lost++
		case other == Failed:
			seen.spoiled++
		default:
			seen.asks = append(seen.asks, Ask{Side: weak.other(), Variation: variation})
		}
	}
	return seen
}

// follow settles a suspect whose two sides can be asked. It returns no finding for one that is cleared.
func (c Case) follow(weak Side, needed proof) (Finding, []Ask) {
	seen := c.recordOf(weak)
	if len(seen.asks) > 0 {
		return "", seen.asks
	}
	asked := c.variationsAsked(weak)
	score := seen.lost - needed.penalty*(seen.passed+seen.spoiled)
	above := score - needed.cleared
	if seen.passed == 0 {
		// Some wordings may not suit the case, as where it must copy all that follows. A third that do is enough.
		score = seen.lost
		above = 2*seen.lost - seen.spoiled - needed.cleared
	}
	switch {
	case score >= needed.broke && weak == Base:
		return Healed, nil
	case score >= needed.broke:
		return Broke, nil
	case weak == New && c.lostUnder(New, 0) && !c.passesVaried(Base) && !c.passesVaried(New):
		return c.followUnexplained(c.Touched)
	case above <= 0 || asked >= mostChecked:
		return "", nil
	}
	// These go out together, as neither end can be reached in fewer.
	more := math.Ceil(min(above/needed.penalty, needed.broke-score))
	return "", varied(weak, asked, min(int(more), fewestChecked/2, mostChecked-asked))
}

// followUnexplained settles a case of which the base side tells no more than that it passed as written, since it is
// gone or no variation suits it. blamed is set where the edit bears on the case.
func (c Case) followUnexplained(blamed bool) (Finding, []Ask) {
	// A few passes do not clear a case whose own tools were edited. For all cases, that would raise false alarms.
	fewPasses := 0
	if c.Touched {
		fewPasses = mostChecked / 8
	}
	passes := c.Total(New).Passes - c.New.Passes
	switch asked := c.variationsAsked(New); {
	case passes > fewPasses:
		return Fragile, nil
	case asked < fewestChecked:
		return "", varied(New, asked, 2)
	case !blamed:
		return Unconfirmed, nil
	case asked < mostChecked:
		return "", varied(New, asked, fewestChecked/2)
	}
	return Broke, nil
}

// varied asks a side for so many variations after those that it has had.
func varied(side Side, had, more int) []Ask {
	var asks []Ask
	for i := range more {
		asks = append(asks, Ask{Side: side, Variation: had + 1 + i})
	}
	return asks
}

// Where the request is unchanged, a case that mostly passed and now fails is repeated until chance is ruled out.
const (
	mostlyPassed = 0.6
	// repeatsCaseShare is the part of alpha that such cases get between them.
	repeatsCaseShare = 0.3
	// failuresToPass is how many failures each pass but the first must have beside it for the case to stay suspect.
	failuresToPass = 4
	// mostRepeats is taken as proof, with no pass, even where the baseline is too thin for the test.
	mostRepeats = 60
)

func (r Rule) repeat(c Case, among int) (Finding, []Ask) {
	now := c.Total(New)
	failures := now.Repeats - now.Passes
	if c.Base.Rate() < mostlyPassed || failures == 0 || failures < failuresToPass*(now.Passes-1) {
		return "", nil
	}
	p := stats.Fisher(stats.Pair{Base: c.Base, New: now})
	switch {
	case p*float64(among) <= r.Alpha*repeatsCaseShare, now.Passes == 0 && failures >= mostRepeats:
		return Broke, nil
	case now.Passes > 0 && now.Repeats >= 2*c.Base.Repeats:
		return "", nil // further repeats cannot make up for the baseline's few
	}
	var asks []Ask
	for i := range max(1, min(failures/2, mostRepeats-failures)) {
		asks = append(asks, Ask{Side: New, Check: true, Repeat: c.Checks[New].Repeats + i})
	}
	return "", asks
}
