package execute

import (
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/system/output"
)

// checkOut refuses a run file's path where it holds anything but a run that this one may replace.
func checkOut(path string, header *runfile.Header) error {
	start, exists := output.Older(path)
	if !exists {
		return nil
	}
	var older *runfile.Header
	_ = runfile.Read(path, func(line runfile.Line) error { // a file without a header is judged by its start
		older, _ = line.(*runfile.Header)
		return io.EOF
	})
	switch kind := gjson.Get(start, "type").Str; {
	case kind == "recording":
		return fmt.Errorf("%s is a recording, and would be lost; choose another name", path)
	case older == nil && kind != "run":
		return fmt.Errorf("%s is not a run file, and --out would replace it; choose another name", path)
	case older != nil && isOtherShard(older, header):
		return fmt.Errorf("%s holds shard %d/%d of this run; give each shard its own --out",
			path, older.Shard.Index, older.Shard.Of)
	}
	return nil
}

func isOtherShard(a, b *runfile.Header) bool {
	return a.Fingerprint == b.Fingerprint && a.Shard.Of == b.Shard.Of && a.Shard.Index != b.Shard.Index
}

// runOut writes the run file, if one is wanted. It replaces an older one only once an answer has come.
type runOut struct {
	path    string
	file    *output.Held
	write   runfile.Sink
	planned int
}

func openOut(path string, planned int) (*runOut, error) {
	file, err := output.Hold(path)
	return &runOut{path: path, file: file, write: runfile.Writer(file), planned: planned}, err
}

func (o *runOut) add(line runfile.Line) error {
	if o.path == "" {
		return nil
	}
	if err := o.write(line); err != nil {
		return err
	}
	trial, isTrial := line.(*runfile.Trial)
	answered := isTrial && (trial.Status != runfile.Error || len(trial.Replies) > 0)
	// A shard with no case waits for no answer.
	if answered || o.planned == 0 {
		return o.file.Release()
	}
	return nil
}

func (o *runOut) close(console Console) error {
	if o.file.Holding() {
		console.Say("%s was not replaced, as no answer came: it still holds the earlier run", o.path)
	}
	return o.file.Close()
}
