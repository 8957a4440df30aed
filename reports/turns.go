package reports

import (
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/analysis"
	"github.com/tooltrial/tooltrial/reports/internal/transcript"
)

func stepsOf(c *runfile.Case, t *runfile.Trial) []runfile.Step { return analysis.Steps(c, t.Variant) }

func turnsOf(c *runfile.Case, t *runfile.Trial) []transcript.Turn { return transcript.Of(c, t) }
