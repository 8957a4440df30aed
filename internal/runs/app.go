package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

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
	if err := checkPrompts(w.Suites); err != nil {
		return err
	}
	if settings.RunsTools() {
		if err := checkOwnLoop(w.Suites, settings.Variants); err != nil {
			return err
		}
	}
	if w.App.ThroughClient && searches(w.Suites, settings.Variants) {
		return errors.New("--client goes with no retrieve, as a client decides by itself whether the model must search")
	}
	if err := w.Capture(ctx, settings.Spec, settings.Shard); err != nil {
		return err
	}
	return w.Check() // the program may have named the model
}

// checkOwnLoop refuses what a program that runs its own loop could not follow.
func checkOwnLoop(all []*suites.Suite, variants []plan.Variant) error {
	isDesign := func(v plan.Variant) bool { return v.Design != nil }
	if slices.ContainsFunc(variants, isDesign) || searches(all, nil) {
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

func searches(all []*suites.Suite, variants []plan.Variant) bool {
	inSuite := func(s *suites.Suite) bool { return s.Retrieve != nil }
	inDesign := func(v plan.Variant) bool { return v.Design != nil && v.Design.Retrieval() != nil }
	return slices.ContainsFunc(all, inSuite) || slices.ContainsFunc(variants, inDesign)
}

// checkPrompts refuses the cases that open with more than a program can be given.
func checkPrompts(all []*suites.Suite) error {
	var problems []error
	for _, suite := range all {
		for _, c := range suite.Cases {
			first := gjson.ParseBytes(c.Messages[0])
			if len(c.Messages) > 1 || first.Get("role").Str != "user" || first.Get("content").Type != gjson.String {
				const format = "%s:%d: a program is given one prompt as text, and %s has other messages; " +
					"write prompt, with steps for the later turns"
				problems = append(problems, fmt.Errorf(format, c.File, c.Line, c.ID))
			}
		}
	}
	return errors.Join(problems...)
}
