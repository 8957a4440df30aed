package execute

import (
	"context"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	"github.com/tooltrial/tooltrial/internal/system/output"
)

// Import makes a suite of traffic.
type Import struct {
	importer.Job
	// StandIns names the tools for traces that record none.
	StandIns Definitions
}

// Do writes the suite, and says on standard error what was read, skipped and changed.
func (i *Import) Do(ctx context.Context, console Console) error {
	// A suite that is appended to may lend its own tools.
	if !i.Append {
		if err := output.Guard([]string{i.Out, i.Record}, i.StandIns.Paths); err != nil {
			return err
		}
	}
	tools, err := i.StandIns.read(ctx, console)
	if err != nil {
		return err
	}
	i.Tools = tools
	i.Keys, err = settings.Keys()
	if err != nil {
		return err
	}
	summary, err := i.Job.Do(ctx)
	if summary != nil {
		for _, line := range summary.Lines() {
			console.Say("%s", line)
		}
	}
	return err
}
