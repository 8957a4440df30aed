package recording

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/system/output"
)

// Finish rewrites the file in a stable order and closes it. With prune, it drops
// the lines that were not used since it was opened, and returns how many exchanges those were.
func (f *File) Finish(prune bool) (dropped int, err error) {
	if !prune || f.keepsHistory {
		if err := f.keepReplaced(); err != nil {
			return 0, errors.Join(err, f.Close())
		}
	}
	kept := slices.Clone(f.entries)
	if prune {
		dropped = f.Prunable()
		if err := f.markDefinitions(); err != nil {
			return 0, errors.Join(err, f.Close())
		}
		kept = slices.DeleteFunc(kept, func(e *entry) bool { return !e.used.Load() && slices.Contains(kinds, e.kind) })
	}
	slices.SortStableFunc(kept, inFileOrder)
	return dropped, errors.Join(f.replace(kept), f.Close())
}

func inFileOrder(a, b *entry) int {
	if a.kind != b.kind {
		return slices.Index(kinds, a.kind) - slices.Index(kinds, b.kind)
	}
	if a.kind == setupLine || a.kind == otherSetupLine || a.kind == experimentLine {
		return 0 // the order of the models and the runs is the user's
	}
	return cmp.Or(strings.Compare(a.caseID, b.caseID), strings.Compare(a.model, b.model),
		a.draw-b.draw, a.outline-b.outline, strings.Compare(a.key, b.key))
}

// replace puts a new file with these lines in the recording's place, or leaves it as it is.
func (f *File) replace(lines []*entry) error {
	path := f.file.Name()
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	sorted, err := os.OpenFile(output.Beside(path, ".sorted"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	defer os.Remove(sorted.Name())
	err = writeLines(sorted, lines)
	// Windows renames only what is closed.
	f.files = nil
	if err := errors.Join(err, sorted.Sync(), sorted.Close(), f.file.Close()); err != nil {
		return fmt.Errorf("sorting %s, which is left whole: %w", path, err)
	}
	return os.Rename(sorted.Name(), path)
}

func writeLines(to io.Writer, lines []*entry) error {
	out := bufio.NewWriterSize(to, 1<<16)
	if _, err := out.WriteString(header); err != nil {
		return err
	}
	for _, e := range lines {
		text, err := e.text()
		if err != nil {
			return err
		}
		if _, err := out.Write(append(text, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
