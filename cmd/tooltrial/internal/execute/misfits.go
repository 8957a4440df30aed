package execute

import (
	"context"
	"errors"
	"fmt"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/results/changes"
	"github.com/tooltrial/tooltrial/internal/results/tally"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/revision"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// Misfits says, of suites that do not load, which tools and parameters have been renamed or removed since the
// base side. It returns nil where that is not the cause, or cannot be told.
func (r Run) Misfits(ctx context.Context, w *workspace.Workspace, s *Sources) error {
	if len(w.Suites) > 0 || s.AppCommand != "" || s.MCP.Given() && len(w.Served) == 0 {
		return nil
	}
	today, err := load.Paths(s.Suites, &suites.Options{Tools: w.Served, SkipCases: true})
	if err != nil {
		return nil
	}
	var base tally.Run
	name := "the baseline"
	if r.Against == nil {
		err = runfile.File(r.Reporting.BaselineFiles...)(base.Add)
	} else {
		name = r.Against.Ref
		err = sendRevision(ctx, name, today, base.Add)
	}
	if err != nil || base.Header == nil {
		return nil
	}
	var tools []*runfile.Tool
	for _, suite := range today {
		for _, d := range suite.Tools {
			tools = append(tools, &runfile.Tool{Name: d.Name, Definition: tool.Bare(d)})
		}
	}
	var causes []error
	for _, c := range changes.Edits(&base, tools) {
		if len(c.Touches) > 0 {
			causes = append(causes, fmt.Errorf("since %s, %s. In %s (%s), %s",
				name, c.Edit, phrase.Count(len(c.Touches), "case"), phrase.Some(c.Touches, 20), c.Edit.Advice()))
		}
	}
	return errors.Join(causes...)
}

// sendRevision gives a sink the suites' own tools and their cases, as git has them.
func sendRevision(ctx context.Context, ref string, today []*suites.Suite, sink runfile.Sink) error {
	_, then, err := revision.Read(ctx, ref, today, revision.Options{})
	if err != nil {
		return err
	}
	trials, err := plan.New(then, plan.Settings{})
	if err != nil {
		return err
	}
	err = sink(trials.Header())
	tools, cases := revision.Lines(trials)
	for _, line := range tools {
		err = errors.Join(err, sink(line))
	}
	for _, line := range cases {
		err = errors.Join(err, sink(line))
	}
	return err
}
