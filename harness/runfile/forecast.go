package runfile

// Forecast is what a run would ask of one model, with one variant, at one tool count.
type Forecast struct {
	Model     string `json:"model"`
	Variant   string `json:"variant"`
	ToolCount int    `json:"tool_count"`
	Trials    int    `json:"trials"`
	// Requests counts one for each step of each trial that is not yet recorded.
	Requests int `json:"requests"`
	// Usage is an estimate, which leaves out reasoning. Cost is nil without prices.
	Usage Usage    `json:"estimated_usage"`
	Cost  *float64 `json:"estimated_cost"`
}

// Add counts further requests. prices may be nil.
func (f *Forecast) Add(requests int, usage Usage, prices *Prices) {
	f.Requests += requests
	f.Usage = f.Usage.Plus(usage)
	if prices != nil {
		f.Cost = new(prices.Cost(f.Usage))
	}
}
