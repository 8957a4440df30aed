package runfile

// Run is a run held in memory. Its zero value is ready for Add.
type Run struct {
	// Trials holds the trials in the order in which they ended.
	Trials []*Trial
	lines  []Line
}

// Load reads a run file, or the shards of one run, into memory.
func Load(paths ...string) (*Run, error) {
	run := new(Run)
	for _, path := range paths {
		if err := Read(path, run.Add); err != nil {
			return nil, err
		}
	}
	return run, nil
}

// Add is the Sink that fills the run.
func (r *Run) Add(line Line) error {
	if trial, ok := line.(*Trial); ok {
		r.Trials = append(r.Trials, trial)
	}
	r.lines = append(r.lines, line)
	return nil
}

// Send gives a sink all of the run's lines.
func (r *Run) Send(sink Sink) error {
	for _, line := range r.lines {
		if err := sink(line); err != nil {
			return err
		}
	}
	return nil
}
