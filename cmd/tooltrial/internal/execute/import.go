package execute

import (
	"context"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

// Import makes a suite of traffic. The workspace's tools stand in where a trace records none.
// The summary may come with an error.
func Import(ctx context.Context, w *workspace.Workspace, job importer.Job) (_ *importer.Summary, err error) {
	// A suite that is appended to may lend its own tools.
	if !job.Append {
		if err := output.Guard([]string{job.Out, job.Record}, w.Files); err != nil {
			return nil, err
		}
	}
	job.Tools = w.Tools
	job.Keys, err = settings.Keys()
	if err != nil {
		return nil, err
	}
	return job.Do(ctx)
}
