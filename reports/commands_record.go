package reports

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/rates"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/reports/internal/document"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// record is for a replay with gaps. It spells out what the replay took from the recording, or else a live run would
// make other requests, and pay for all of them.
func (a adviser) record() suggestion {
	h := a.summary.Header
	replayed := a.given.only("--replay")
	isGap := func(f *document.Finding) bool { return f.Kind == "not_recorded" }
	hasGaps := slices.ContainsFunc(a.document().Findings, isGap)
	hasGaps = hasGaps || wording.LacksRecordings(a.summary.Run.Rounds())
	if !hasGaps || len(replayed) != 1 || len(h.Models) != 1 {
		return suggestion{}
	}
	file := replayed[0][len(replayed[0])-1]
	hasRecordedVariants := slices.ContainsFunc(a.summary.Cells, func(c rates.Cell) bool {
		return c.Variant != runfile.BaseVariant && !a.given.has("--variant", "--retrieve")
	})
	lacksBaseline := h.Auto != nil && a.summary.Baseline != nil && len(a.baseSideFlags()) == 0
	if hasRecordedVariants || lacksBaseline || strings.HasPrefix(file, "example:") {
		return suggestion{}
	}
	model := h.Models[0]
	if model.Client != "" {
		a.given = a.given.without("--client").with("--client", model.Name)
	} else if h.App != nil && !a.given.has("--app") {
		return suggestion{} // a recording does not hold the program's command
	}
	if h.App != nil {
		model.API = ""
	}
	if model.Own {
		model.Name = ""
	}
	kept := a.given.without("--replay", "--repeat", "--seed", "--param", "--stream").withDraw(h).
		with("--model", model.Name).with("--api", model.API).with("--scoring", h.Scoring).
		with("--counts", strings.Join(a.summary.CountNames(), ",")).
		with("--seed", strconv.FormatInt(h.Seed, 10))
	kept = append(kept, a.repeatFlags()...)
	if model.Stream {
		kept = append(kept, []string{"--stream"})
	}
	params := withhold.Params(model.Params)
	for _, key := range slices.Sorted(maps.Keys(params)) {
		kept = append(kept, []string{"--param", key + "=" + string(params[key])})
	}
	return suggestion{
		"ask the model, which must be reachable, for what the recording lacks",
		commandText(h.Command[:2], a.suiteFiles(), []string{"--record", file}, kept.words()),
	}
}

// repeatFlags ask for the run's repeats. Rounds need their baseline too, or the recording would hold only the first.
func (a adviser) repeatFlags() flags {
	h := a.summary.Header
	if h.Auto == nil {
		return flags{{"--repeat", strconv.Itoa(h.Repeat)}}
	}
	margin := strconv.FormatFloat(h.Auto.Margin, 'g', -1, 64)
	return append(flags{{"--repeat", "auto"}, {"--margin", margin}}, a.baseSideFlags()...)
}
