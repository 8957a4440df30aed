package decide_test

import (
	"flag"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/results/decide"
)

var tables = flag.Bool("tables", false, "also simulate the rows of docs/methods.md that have no floor")

// With so many runs, a share that is 2 points past its floor fails nineteen times in twenty.
const runs = 1000

var (
	harmless = harm{}
	breaks   = harm{falls: true}
	falls    = harm{falls: true, to: 0.1}
	drops    = harm{drop: 0.1}
)

// row is what the manual says of one world.
type row struct{ alarms, undecided, calls, broken, fallen, dropsHeld float64 }

func (w world) measure() row {
	unharmed := w.simulate(harmless, runs)
	dropped := w.simulate(drops, runs)
	r := row{
		alarms:    unharmed.share[decide.Worse],
		undecided: unharmed.share[decide.Undecided],
		calls:     unharmed.calls,
		broken:    w.simulate(breaks, runs).share[decide.Worse],
		fallen:    w.simulate(falls, runs).share[decide.Worse],
		dropsHeld: dropped.share[decide.Holds] + dropped.share[decide.Better],
	}
	AddReportEntry("figures", fmt.Sprintf("| %.1f%% | %.1f%% | %.0f | %.1f%% | %.1f%% | %.1f%% |",
		100*r.alarms, 100*r.undecided, r.calls, 100*r.broken, 100*r.fallen, 100*r.dropsHeld))
	return r
}

var _ = DescribeTable("a gate on 50 cases of mean 0.9",
	func(noise float64, baseline int, mostCalls float64) {
		r := world{cases: 50, mean: 0.9, noise: noise, baseline: baseline, touched: 0.1}.measure()
		Expect(r.alarms+r.undecided).To(BeNumerically("<=", 0.05), "harmless edits that do not pass")
		Expect(r.calls).To(BeNumerically("<=", mostCalls), "calls for a harmless edit")
		Expect(r.broken).To(BeNumerically(">=", 0.98), "broken cases that are caught")
		Expect(r.fallen).To(BeNumerically(">=", 0.75), "cases at 10% that are caught")
		Expect(r.dropsHeld).To(BeNumerically("<=", 0.10), "drops that pass")
	},
	Entry("steady, with no baseline", 0.0, 0, 80.0),
	Entry("noisy, with no baseline", 3.0, 0, 150.0),
	Entry("steady, with a baseline of ten repeats", 0.0, 10, 100.0),
	Entry("noisy, with a baseline of ten repeats", 3.0, 10, 100.0),
)

var _ = DescribeTable("a design that changes nothing is seldom better or worse", func(noise float64) {
	f := world{cases: 50, mean: 0.9, noise: noise, design: true}.simulate(harmless, runs)
	wrong := f.share[decide.Better] + f.share[decide.Worse]
	AddReportEntry("figures", fmt.Sprintf("%.1f%%, in %.0f calls", 100*wrong, f.calls))
	Expect(wrong).To(BeNumerically("<=", 0.05))
}, Entry("steady", 0.0), Entry("noisy", 3.0))

var _ = DescribeTable("a gate in other worlds still catches a broken case",
	func(w world) {
		if !*tables {
			Expect(w.simulate(breaks, runs/10).share[decide.Worse]).To(BeNumerically(">=", 0.98))
			return
		}
		Expect(w.measure().broken).To(BeNumerically(">=", 0.98))
	},
	func(w world) string { return fmt.Sprintf("%+v", w) },
	Entry(nil, world{cases: 20, mean: 0.9}),
	Entry(nil, world{cases: 20, mean: 0.9, noise: 3}),
	Entry(nil, world{cases: 200, mean: 0.9}),
	Entry(nil, world{cases: 200, mean: 0.9, noise: 3}),
	Entry(nil, world{cases: 50, mean: 0.66}),
	Entry(nil, world{cases: 50, mean: 0.66, noise: 3}),
	Entry(nil, world{cases: 50, mean: 0.9, baseline: 10, kind: decide.BaseGone, touched: 0.1}),
	Entry(nil, world{cases: 50, mean: 0.9, noise: 3, baseline: 10, kind: decide.BaseGone, touched: 0.1}),
	Entry(nil, world{cases: 50, mean: 0.9, baseline: 10, kind: decide.BaseGone, otherModel: true}),
	Entry(nil, world{cases: 50, mean: 0.9, noise: 3, baseline: 10, kind: decide.Unchanged}),
	Entry(nil, world{cases: 50, mean: 0.9, noise: 3, baseline: 1, kind: decide.Unchanged}),
)
