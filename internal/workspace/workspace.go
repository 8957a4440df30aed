// Package workspace holds what a command has loaded and may spend: the suites, the tools that servers listed, the
// models, the recording and the limits. Commands that share a workspace share all of those, one after another.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/app"
	"github.com/tooltrial/tooltrial/internal/trial/judge"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/suites"
)

// Access says where answers come from, and what may be spent on them.
type Access struct {
	// Models are under test. Writer, if set, words things in the place of the first.
	Models []Model
	Writer *Model
	// Judge, if set, decides what texts mean.
	Judge *Model
	// Unreachable is why the models cannot be asked, where a run may need no request.
	Unreachable error
	// Retrievers has its Embedder, Own and Environment set.
	Retrievers retrieval.Config
	// Live, if set, makes the result of a call that has no scripted one.
	Live func(ctx context.Context, call wire.Call) string
	// App, if set, makes the requests. The models are then as they were given, until it has shown which API it speaks.
	App *App

	client.Limits
	Concurrency int
	Timeout     time.Duration
	Retries     *int

	Record   string
	Replay   []string
	BatchOut string
	BatchIn  []string
	Answers  []string
}

// Workspace must be closed.
type Workspace struct {
	Suites   []*suites.Suite
	Variants []plan.Variant
	// Served holds what MCP servers listed, which the suites already have. Tools holds those of tool files, and then
	// these.
	Served, Tools []*tool.Definition
	// Files holds those that were read, which no output may replace.
	Files []string
	Access

	pace      *client.Pace
	recording *recording.File
	extending bool
	// program is set once a program's requests have been captured, and given then holds Models as they were before.
	program *app.Program
	given   []Model
	side    sideCount
	// judge is that of the last run.
	judge *judge.Judge
	// through describes, by name, the models that are asked through a client.
	through map[string]*runfile.Model
}

// Replays reports whether recordings answer in the place of any model.
func (a *Access) Replays() bool { return len(a.Replay) > 0 }

// Batched reports whether the models are asked through files.
func (a *Access) Batched() bool { return a.BatchOut != "" || len(a.BatchIn) > 0 }

// Pace returns the limits, with what has been used of them so far.
func (w *Workspace) Pace() *client.Pace {
	if w.pace == nil {
		w.pace = client.NewPace(context.Background(), w.Limits)
	}
	return w.pace
}

// Recording returns the one that is replayed or added to. It is nil where there is none yet.
func (w *Workspace) Recording() (_ *recording.File, err error) {
	switch {
	case w.recording != nil:
	case w.Replays():
		w.recording, err = recording.Open(w.Replay...)
	case w.Record != "":
		w.recording, err = recording.Open(w.Record)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	return w.recording, err
}

// Replayed returns how the runs and the experiments in a replayed recording were made. Without a replay there are none.
func (w *Workspace) Replayed() (runs, experiments []recording.Setup, _ error) {
	if !w.Replays() {
		return nil, nil, nil
	}
	file, err := w.Recording()
	if err != nil {
		return nil, nil, err
	}
	runs, runsErr := file.Setups()
	experiments, err = file.Experiments()
	return runs, experiments, errors.Join(runsErr, err)
}

// Extend opens the recording for writing. It stays so until [Workspace.Finish] or [Workspace.Close].
func (w *Workspace) Extend(path string) (_ *recording.File, err error) {
	if w.extending {
		return w.recording, nil
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	w.recording, err = recording.Extend(path)
	w.extending = err == nil
	return w.recording, err
}

// Finish sorts the recording, if one has been added to. With prune, it drops what was not used, and counts that.
func (w *Workspace) Finish(prune bool) (dropped int, err error) {
	if !w.extending {
		return 0, nil
	}
	dropped, err = w.recording.Finish(prune)
	return dropped, errors.Join(err, w.Close())
}

// Close releases the recording. The workspace opens it again when it is needed.
func (w *Workspace) Close() error {
	file := w.recording
	w.recording = nil
	w.extending = false
	if file == nil {
		return nil
	}
	return file.Close()
}

// Retrieval returns the retrievers, which keep their answers in the open recording.
func (w *Workspace) Retrieval(replay bool) retrieval.Config {
	config := w.Retrievers
	config.Recording = w.recording
	config.Replay = replay
	config.Timeout = cmp.Or(w.Timeout, asker.DefaultTimeout)
	config.Retries = *cmp.Or(w.Retries, new(asker.DefaultRetries))
	if config.Environment == nil {
		config.Environment = withhold.Environment(os.Environ(), nil)
	}
	return config
}
