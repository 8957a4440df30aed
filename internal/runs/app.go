package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
)

// capture gives the suites the requests of the workspace's program, if it has one, and notes that in the settings.
func capture(ctx context.Context, w *workspace.Workspace, settings *plan.Settings) error {
	if w.App == nil {
		return nil
	}
	settings.App = new(w.App.App)
	if w.App.RunTools {
		if err := checkOwnLoop(w.Suites, settings.Variants); err != nil {
			return err
		}
	}
	if err := w.Capture(ctx, settings.Spec, settings.Shard); err != nil {
		return err
	}
	return w.Check() // the program may have named the model
}

// checkOwnLoop refuses what a program that runs its own loop could not follow.
func checkOwnLoop(all []*suites.Suite, variants []plan.Variant) error {
	isDesign := func(v plan.Variant) bool { return v.Design != nil }
	searches := func(s *suites.Suite) bool { return s.Retrieve != nil }
	if slices.ContainsFunc(variants, isDesign) || slices.ContainsFunc(all, searches) {
		return errors.New("--run-tools goes with no design and no retrieve, as the program can run only its own tools")
	}
	for _, suite := range all {
		for _, c := range suite.Cases {
			if slices.ContainsFunc(c.Steps, func(step *suites.Step) bool { return step.User != "" }) {
				const format = "%s:%d: with --run-tools the program is given one prompt, and a step of %s has another"
				return fmt.Errorf(format, c.File, c.Line, c.ID)
			}
		}
	}
	return nil
}
