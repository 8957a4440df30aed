package harness

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/conversation"
	"github.com/tooltrial/tooltrial/internal/recording"
	"github.com/tooltrial/tooltrial/internal/source"
)

// Forecast estimates the run without asking anything or writing any file.
func (p *Plan) Forecast() ([]runfile.Forecast, error) {
	if p.options.Record != "" && p.recording == nil {
		var err error
		if p.recording, err = recording.Open(p.options.Record); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	src, err := source.Open(context.Background(), source.Config{})
	if err != nil {
		return nil, err
	}
	type cell struct {
		model, variant string
		count          int
	}
	var forecasts []runfile.Forecast
	places := map[cell]int{}
	var estimator conversation.Estimator
	for job := range p.trials.Jobs() {
		key := cell{job.Model.Name, job.Variant, job.Count}
		if _, known := places[key]; !known {
			places[key], forecasts = len(forecasts), append(forecasts, runfile.Forecast{Model: key.model, Variant: key.variant})
		}
		f := &forecasts[places[key]]
		f.Trials, f.ToolCount = f.Trials+1, max(f.ToolCount, len(job.Offered))
		opening := conversation.Opening(job.Case.Case, setting(job))
		if p.answers != nil || len(p.options.Replay) > 0 || p.recording != nil && p.recording.Has(src.Recorded(opening).Key()) {
			continue
		}
		f.Add(len(job.Steps), estimator.Usage(job.Case.Case, opening), job.Model.Prices)
	}
	return forecasts, nil
}
