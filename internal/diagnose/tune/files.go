package tune

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// Signature opens the description of a design that tune wrote.
const Signature = "Written by tooltrial tune."

// Files is the texts that a tuning leaves.
type Files struct {
	// Variant is the rewritten definitions as a tool file. No tool file can rename, and one with the words alone would
	// not be what was judged, so after a rename it is the design.
	Variant string
	// Design is what was judged, with its verdict and a checksum of all three files.
	Design string
	// Diff is the change of the definitions, new names included.
	Diff string
}

const checksumLabel = " Checksum: "

var checksum = lazy.Regexp(checksumLabel + `([0-9a-f]+)`)

// Files returns the texts to write.
func (t *Tuned) Files() Files {
	unsealed := t.filesWith("")
	return t.filesWith(checksumLabel + stable.Hash(unsealed.Variant, unsealed.Design, unsealed.Diff))
}

func (t *Tuned) filesWith(seal string) Files {
	description := fmt.Sprintf("%s %s for %s: %s.%s", Signature, headings[t.Verdict], t.Subject, t.Reason, seal)
	design := jsonx.Pair("description", jsonx.NewString(description)).Add("design", t.changes.design())
	before := string(tool.List(t.changes.originals(), tool.Bare))
	after := string(tool.List(t.changes.shown(), tool.Bare))
	files := Files{
		Variant: after,
		Design:  string(jsonx.Shown(design.Append(nil))),
		Diff:    udiff.Unified("base", "tuned", before, after),
	}
	if t.Renamed != nil {
		files.Variant = files.Design
	}
	return files
}

// Replaceable reports whether the files hold a rejected rewrite, just as tune wrote it.
func (f Files) Replaceable() bool {
	seal := checksum().FindStringSubmatch(f.Design)
	if seal == nil || !strings.Contains(f.Design, Signature+" "+headings[NotBetter]) {
		return false
	}
	unsealed := func(text string) string { return strings.Replace(text, seal[0], "", 1) }
	return seal[1] == stable.Hash(unsealed(f.Variant), unsealed(f.Design), f.Diff)
}
