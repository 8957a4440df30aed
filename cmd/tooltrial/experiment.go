package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/execute"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// experiment is the command line that explain and tune share.
type experiment struct {
	console terminal
	sources execute.Sources
	spec    specFlags
	format  format
}

// forecaster is a command that can say what it would ask.
type forecaster func(context.Context, *workspace.Workspace, execute.Say) ([]runfile.Forecast, error)

func (e *experiment) addFlags(command *cobra.Command) {
	f := command.Flags()
	s := &e.sources
	modelFlags(command, &s.Models)
	e.spec.selection(f)
	e.spec.seed(f)
	e.spec.draw(command, "offer the tools that a sweep does at the largest of these `COUNTS`")
	inputFlags(f, s)
	retrievalFlags(f, &s.Retrievers)
	paceFlags(f, &s.Access)
	recordingFlags(f, &s.Access)
	f.BoolVar(&s.DryRun, "dry-run", false, "show the most that it could ask and cost, and ask nothing")
	choice(command, (*string)(&e.format), "format", "text", "text or json", "text", "json")
}

// open returns the workspace, and fills in the spec.
func (e *experiment) open(ctx context.Context, suites []string) (*workspace.Workspace, error) {
	if err := errors.Join(e.format.checkPlain(), e.spec.parse()); err != nil {
		return nil, err
	}
	e.sources.Suites = suites
	return e.sources.Open(ctx, e.console.Say)
}

func (e *experiment) printForecast(ctx context.Context, w *workspace.Workspace, forecast forecaster) error {
	forecasts, err := forecast(ctx, w, e.console.Say)
	if err != nil {
		return err
	}
	return e.console.printForecast(e.format, forecasts)
}
