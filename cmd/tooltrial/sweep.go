package main

import (
	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/harness"
)

func sweepCommand(console execute.Console) *cobra.Command {
	command := &cobra.Command{
		Use:   "sweep SUITE... --counts 5,10,20",
		Short: "Measure accuracy against the number of tools",
		Long: `Sweep offers each case the tools it needs, then the suite's others, then
distractors, up to each count. It gates only where a gate is given.`,
		Example: `  tooltrial sweep example:shop --model mock --counts 5,10,20,40,128
  tooltrial sweep suite.yaml --model MODEL --counts all,40,128 --draw shared --dry-run`,
	}
	r := &execute.Run{Trials: harness.Options{Sweep: true}}
	command.Flags().StringSliceVar(&r.Counts, "counts", nil, "the `COUNTS` of tools to offer; all is the suite's own")
	pickFlag(command, &r.Trials)
	return withTrials(console, r, command)
}

// pickFlag adds the flags that say how a count is filled.
func pickFlag(command *cobra.Command, o *harness.Options) {
	choice(command, &o.Pick, "pick", "", "which tools are added first: random (the default) or similar",
		"random", "similar")
	choice(command, &o.Draw, "draw", "",
		"own (the default) draws tools for each case; shared draws once a repeat, so a prompt cache serves the list",
		"own", "shared")
}
