package harness

import (
	"errors"
	"io/fs"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
)

// peek opens, for reading alone, the recording that the run would add to, if there is one yet.
func (p *Plan) peek() (err error) {
	if p.options.Record == "" || p.recording != nil {
		return nil
	}
	p.recording, err = recording.Open(p.options.Record)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Forecast estimates the run without asking anything or writing any file.
func (p *Plan) Forecast() ([]runfile.Forecast, error) {
	if err := p.peek(); err != nil {
		return nil, err
	}
	type cell struct {
		model, variant string
		count          int
	}
	var forecasts []runfile.Forecast
	places := map[cell]int{}
	var estimator conversation.Estimator
	for job := range p.jobs() {
		key := cell{job.Model.Name, job.Variant, job.Count}
		if _, known := places[key]; !known {
			places[key] = len(forecasts)
			forecasts = append(forecasts, runfile.Forecast{Model: key.model, Variant: key.variant})
		}
		f := &forecasts[places[key]]
		f.Trials++
		f.ToolCount = max(f.ToolCount, job.ToolCount)
		if p.answers != nil || len(p.options.Replay) > 0 || p.recording != nil && p.isRecorded(job) {
			continue
		}
		requests, usage := estimator.Usage(job)
		f.Add(requests, usage, job.Model.Prices)
	}
	return forecasts, nil
}
