package runs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/trial/conversation"
	"github.com/tooltrial/tooltrial/internal/trial/judge"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/suites"
)

// peek opens, for reading alone, the recording that the run would add to, if there is one yet.
func (p *Plan) peek() (err error) {
	p.recording, err = p.workspace.Recording()
	return err
}

// cell is what a forecast is made for.
type cell struct {
	model, variant string
	count          int
}

func cellOf(job plan.Job) cell { return cell{job.Model.Name, job.Variant, job.Count} }

// Forecast estimates the run without asking anything or writing any file.
func (p *Plan) Forecast() ([]runfile.Forecast, error) {
	if err := p.peek(); err != nil {
		return nil, err
	}
	cells := map[cell]*runfile.Forecast{}
	var estimator conversation.Estimator
	for job := range p.jobs() {
		key := cellOf(job)
		if cells[key] == nil {
			cells[key] = &runfile.Forecast{Model: key.model, Variant: key.variant}
		}
		f := cells[key]
		f.Trials++
		f.ToolCount = max(f.ToolCount, job.ToolCount)
		if p.wouldAsk(job) {
			requests, usage := estimator.Usage(job)
			f.Add(requests, usage, job.Model.Prices)
		}
	}
	if p.Header.Sweep && !p.workspace.Replays() {
		if err := p.forecastDraws(cells, &estimator); err != nil {
			return nil, err
		}
	}
	var forecasts []runfile.Forecast
	for _, key := range slices.SortedFunc(maps.Keys(cells), p.compareCells) {
		forecasts = append(forecasts, *cells[key])
	}
	if p.workspace.Retrievers.Embedder != nil && !p.workspace.Replays() {
		forecasts = append(forecasts, p.forecastEmbedder())
	}
	if p.trials.Judge != nil && !p.workspace.Replays() {
		forecasts = append(forecasts, p.forecastJudge())
	}
	return forecasts, nil
}

// forecastJudge takes every text to need a ruling of its own.
func (p *Plan) forecastJudge() runfile.Forecast {
	f := runfile.Forecast{Model: p.trials.Judge.Name + " (judge)", Variant: runfile.BaseVariant, ToolCount: 1}
	usage := judge.Estimate()
	for job := range p.jobs() {
		for _, step := range job.Steps {
			claims, _ := step.Claims()
			for range claims {
				f.Add(1, usage, p.trials.Judge.Prices)
			}
		}
	}
	return f
}

// forecastEmbedder takes the searches that a model makes itself for as many as the user's messages.
func (p *Plan) forecastEmbedder() runfile.Forecast {
	var tools []*suites.Tool
	var queries []string
	seen := map[*suites.Tool]bool{}
	for job := range p.jobs() {
		if job.Retrieve == nil || !retrieval.UsesEmbedder(job.Retrieve.By) {
			continue
		}
		queries = append(queries, conversation.UserTexts(job.Case.Case)...)
		for _, step := range job.Steps {
			queries = append(queries, step.User)
		}
		for _, d := range job.Offered {
			if !seen[d] {
				seen[d] = true
				tools = append(tools, d)
			}
		}
	}
	return retrieval.Forecast(p.workspace.Retrieval(false), tools, queries)
}

func (p *Plan) wouldAsk(job plan.Job) bool {
	if p.answers != nil || p.workspace.Replays() {
		return false
	}
	return p.recording == nil || !p.isRecorded(job)
}

// compareCells orders cells by count, and then as the variants and the models were given.
func (p *Plan) compareCells(a, b cell) int {
	variant := func(c cell) int { return slices.Index(p.Header.Variants, c.variant) }
	model := func(c cell) int {
		return slices.IndexFunc(p.Header.Models, func(m runfile.Model) bool { return m.Name == c.model })
	}
	return cmp.Or(cmp.Compare(a.count, b.count), cmp.Compare(variant(a), variant(b)), cmp.Compare(model(a), model(b)))
}

// forecastDraws adds to a sweep's cells what each draw would use with a prompt cache, where that can be told.
func (p *Plan) forecastDraws(cells map[cell]*runfile.Forecast, estimator *conversation.Estimator) error {
	ownCache, sharedCache := estimator.Cache(), estimator.Cache()
	own, err := p.forecastDraw(plan.Own, ownCache)
	if err != nil {
		return err
	}
	shared, err := p.forecastDraw(plan.Shared, sharedCache)
	if err != nil || ownCache.Unsure || sharedCache.Unsure {
		return err
	}
	for key, f := range cells {
		f.ByDraw = &runfile.DrawForecasts{Chosen: cmp.Or(p.trials.Draw, plan.Own), Own: own[key], Shared: shared[key]}
	}
	return nil
}

func (p *Plan) forecastDraw(draw string, cache *conversation.CacheEstimator) (map[cell]runfile.Estimate, error) {
	settings := p.trials.Settings
	settings.Draw = draw
	trials, err := plan.New(p.workspace.Suites, settings)
	if err != nil {
		return nil, err
	}
	estimates := map[cell]runfile.Estimate{}
	for job := range trials.Jobs() {
		if p.wouldAsk(job) {
			estimate := estimates[cellOf(job)]
			estimate.Add(cache.Usage(job), job.Model.Prices)
			estimates[cellOf(job)] = estimate
		}
	}
	return estimates, nil
}
