package execute

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/wire"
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

// runOut writes the run file, if one is wanted. Where there is an older one, it writes beside that until the run ends.
type runOut struct {
	path  string
	file  *output.Lazy
	write runfile.Sink
	extent
}

// extent is how far a run got.
type extent struct {
	verdicts, outages int
	// refusals counts the requests that were too large, which a sweep takes for results.
	refusals int
	ended    bool
}

func (e *extent) add(line runfile.Line) error {
	switch line := line.(type) {
	case *runfile.Trial:
		switch {
		case line.Error == nil:
			e.verdicts++
		case wire.Class(line.Error.Kind) == wire.TooLarge:
			e.refusals++
		default:
			e.outages++
		}
	case *runfile.End:
		e.ended = line.Stopped == ""
	}
	return nil
}

func (e *extent) finished() bool {
	return e.ended && e.outages == 0 && (e.verdicts > 0 || e.refusals == 0)
}

func openOut(path string) *runOut {
	file := &output.Lazy{Path: path}
	if _, exists := output.Older(path); exists {
		file.Path = partialPath(output.Resolved(path))
	}
	return &runOut{path: path, file: file, write: runfile.Writer(file)}
}

// partialPath returns a free name beside a run file, which no glob of such files takes in.
func partialPath(path string) string {
	name := path + ".partial"
	for number := 2; ; number++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = path + ".partial-" + strconv.Itoa(number)
	}
}

func (o *runOut) add(line runfile.Line) error {
	if o.path == "" {
		return nil
	}
	return errors.Join(o.write(line), o.extent.add(line))
}

// close puts the run in the place of an older one, or says why not.
func (o *runOut) close(say Say) error {
	err := o.file.Close()
	written := o.file.Path
	switch {
	case written == o.path:
		return err
	case err == nil && o.supersedes():
		return output.Replace(o.path, written)
	case o.verdicts == 0:
		say("%s was not replaced, as no answer came: it still holds the earlier run", o.path)
		_ = os.Remove(written) // it may never have been made
		return err
	}
	say("%s was not replaced, as this run is unfinished: it still holds the earlier run, and %s holds this one",
		o.path, written)
	return err
}

// supersedes reports whether this run is finished, or has got further than an older one that is not.
func (o *runOut) supersedes() bool {
	if o.finished() {
		return true
	}
	var older extent
	err := runfile.Read(o.path, older.add)
	return err == nil && !older.finished() && o.verdicts > 0 && o.verdicts >= older.verdicts
}
