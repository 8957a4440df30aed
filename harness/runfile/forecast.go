package runfile

// Forecast is what a run would ask of one model, with one variant, at one tool count.
type Forecast struct {
	Model     string `json:"model"`
	Variant   string `json:"variant"`
	ToolCount int    `json:"tool_count"`
	Trials    int    `json:"trials"`
	// Requests counts one for each step of each trial that is not yet recorded.
	Requests int `json:"requests"`
	// Usage is an estimate, which leaves out reasoning and any prompt cache. Cost is nil without prices.
	Usage Usage    `json:"estimated_usage"`
	Cost  *float64 `json:"estimated_cost"`
	// ByDraw is set in a sweep that asks a model.
	ByDraw *DrawForecasts `json:"by_draw,omitzero"`
}

// DrawForecasts is what a sweep would use under each draw, where a prompt cache serves all that it can.
type DrawForecasts struct {
	// Chosen is the run's own draw: "own" or "shared".
	Chosen string   `json:"chosen"`
	Own    Estimate `json:"own"`
	Shared Estimate `json:"shared"`
}

// Estimate is a guess at some requests' tokens and their cost, which is nil without prices.
type Estimate struct {
	Usage Usage    `json:"estimated_usage"`
	Cost  *float64 `json:"estimated_cost"`
}

// Add counts further tokens. prices may be nil.
func (e *Estimate) Add(usage Usage, prices *Prices) {
	e.Usage = e.Usage.Plus(usage)
	if prices != nil {
		e.Cost = new(prices.Cost(e.Usage))
	}
}

// Add counts further requests. prices may be nil.
func (f *Forecast) Add(requests int, usage Usage, prices *Prices) {
	f.Requests += requests
	f.Usage = f.Usage.Plus(usage)
	if prices != nil {
		f.Cost = new(prices.Cost(f.Usage))
	}
}
