package execute

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/reports"
)

// Reporting is the gates that a run is held to, and the files that its report goes to.
type Reporting struct {
	reports.Options
	// BaselineFiles names a run file, or the shards of one run.
	BaselineFiles []string
	// Files get their formats from their extensions.
	Files []string
	// Checked makes a report of one whole file exit as its run did.
	Checked bool
}

// prepare checks the files' names, and reads the baseline.
func (r *Reporting) prepare() (err error) {
	for _, path := range r.Files {
		err = errors.Join(err, reports.CheckFile(path))
	}
	if err == nil && len(r.BaselineFiles) > 0 {
		r.Baseline, err = readBaseline(r.BaselineFiles)
	}
	return err
}

func readBaseline(paths []string) (*reports.Results, error) {
	baseline, err := reports.Read(paths...)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; a run with `--repeat 10 --min-pass 0 --out FILE` makes a baseline", err)
	}
	return baseline, err
}

// report judges the results and writes the files. The report may come with an error from writing them.
func (r *Reporting) report(results *reports.Results) (*reports.Report, error) {
	report, err := results.Report(&r.Options)
	if err != nil {
		return nil, err
	}
	for _, path := range r.Files {
		format, _ := reports.FormatOf(path)
		err = errors.Join(err, output.Write(path, func(w io.Writer) error { return report.Write(w, format) }))
	}
	return report, err
}

// Report judges a run file, or the shards of one run. The report may come with an error.
func (r Reporting) Report(paths []string) (*reports.Report, error) {
	if err := r.prepare(); err != nil {
		return nil, err
	}
	if err := output.Guard(r.Files, slices.Concat(paths, r.BaselineFiles)); err != nil {
		return nil, err
	}
	results, err := reports.Read(paths...)
	if err != nil {
		return nil, err
	}
	// Shards have no exit code but this one. A whole run has had its own, and may only be wanted as a page.
	r.Unchecked = !r.Checked && results.Header().Shard.Of == 0
	return r.report(results)
}

// Compare is Report where paths holds a baseline and then a run, each whole or in shards.
func (r Reporting) Compare(paths []string) (*reports.Report, error) {
	split, err := firstRun(paths[:len(paths)-1])
	if err != nil {
		return nil, err
	}
	r.BaselineFiles = paths[:split]
	return r.Report(paths[split:])
}

// firstRun returns how many of the leading paths are shards of one run.
func firstRun(paths []string) (int, error) {
	var shards []*runfile.Header
	for i, path := range paths {
		header, err := headerOf(path)
		if err != nil {
			return 0, err
		}
		clashes := func(other *runfile.Header) bool {
			sameRun := other.Fingerprint == header.Fingerprint && other.Shard.Of == header.Shard.Of
			return !sameRun || other.Shard == header.Shard
		}
		if slices.ContainsFunc(shards, clashes) {
			return i, nil
		}
		shards = append(shards, header)
	}
	return len(paths), nil
}

func headerOf(path string) (header *runfile.Header, err error) {
	err = runfile.Read(path, func(line runfile.Line) error {
		header, _ = line.(*runfile.Header)
		return io.EOF
	})
	if header == nil {
		return nil, err
	}
	return header, nil
}
