package main

import (
	"github.com/spf13/cobra"
)

func sweepCommand(console terminal) *cobra.Command {
	command := &cobra.Command{
		Use:   "sweep SUITE... --counts 5,10,20",
		Short: "Measure accuracy against the number of tools",
		Long: `Sweep offers each case the tools it needs, then the suite's others, then
distractors, up to each count. It gates only where a gate is given.`,
		Example: `  tooltrial sweep example:shop --model mock --counts 5,10,20,40,128
  tooltrial sweep suite.yaml --model MODEL --counts all,40,128 --draw shared --dry-run`,
	}
	t := newTrials(console)
	t.run.Sweep = true
	t.spec.draw(command, "the `COUNTS` of tools to offer; all is the suite's own")
	return withTrials(t, command)
}
