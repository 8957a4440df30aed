package execute

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/audit"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/drafting"
	"github.com/tooltrial/tooltrial/internal/author/starter"
	"github.com/tooltrial/tooltrial/internal/lint"
	"github.com/tooltrial/tooltrial/internal/system/output"
	"github.com/tooltrial/tooltrial/internal/value/tool"
	"github.com/tooltrial/tooltrial/internal/workspace"
	"github.com/tooltrial/tooltrial/suites"
	"github.com/tooltrial/tooltrial/suites/load"
)

// AuditCalls is the most requests that an audit makes, where the user does not say.
const AuditCalls = 400

// The files of an audit. Those whose names say so cannot be mistaken for a user's own.
const (
	auditSuite    = "suite.yaml"
	auditAnswers  = "answers.jsonl"
	auditPage     = "report.html"
	auditRun      = "audit-run.jsonl"
	auditBaseline = "audit-baseline.jsonl"
	auditTrials   = "audit-trials.html"
)

// Audit goes from definitions to ranked edits.
type Audit struct {
	lint.Options
	// Out is a folder.
	Out string
	// SourceWords holds the flags for the servers or the program, and ModelWords those for the model, as they may be
	// shown.
	SourceWords, ModelWords []string
	Watch                   func(*runfile.Header) runfile.Sink
}

// auditing is an audit under way.
type auditing struct {
	Audit
	*audit.Result
	sources *Sources
	w       *workspace.Workspace
	say     Say
	// tools is what the sources gave, and clients the MCP clients, which are put aside while cases are drafted.
	tools   []*tool.Definition
	clients *workspace.App
	// seen holds the cases, and the trials of the run and of the sweep.
	seen *audit.Run
}

func (a Audit) path(name string) string { return filepath.Join(a.Out, name) }

// Do returns nil after a dry run.
func (a Audit) Do(ctx context.Context, s *Sources, say Say) (*audit.Result, error) {
	asks := len(s.Models.Names) > 0 || s.Replays()
	if len(s.Models.Names) > 1 {
		return nil, errors.New("give one --model here")
	}
	s.MaxCalls = cmp.Or(s.MaxCalls, AuditCalls)
	if asks && !s.Replays() {
		s.Record = a.path(auditAnswers)
	}
	w, err := s.Load(ctx, say)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	job := &auditing{Audit: a, sources: s, w: w, say: say, tools: w.Tools, clients: w.App}
	if err := job.lint(ctx); err != nil {
		return nil, err
	}
	if asks {
		if err := job.connect(); err != nil {
			return nil, err
		}
	}
	if s.DryRun {
		say("Dry run: nothing was asked or written.")
		return nil, nil
	}
	if err := job.makeFolder(); err != nil {
		return nil, err
	}
	job.Gate = shellquote.Join(slices.Concat([]string{"tooltrial", "lint"}, s.ToolFiles, a.SourceWords)...)
	if asks {
		job.measure(ctx)
	} else {
		job.withoutModel()
	}
	return job.Result, job.writePage()
}

func (a *auditing) lint(ctx context.Context) (err error) {
	if len(a.tools) == 0 {
		return errors.New("there is no tool to audit: the sources list none")
	}
	input := lint.Input{Sets: []lint.Set{{File: tool.OriginOf(a.tools[0]).File, Tools: a.tools}}}
	if a.clients != nil {
		inspecting := &workspace.Workspace{Access: workspace.Access{App: new(*a.clients), Timeout: a.w.Timeout}}
		inspecting.App.Dry = true
		if input.Sights, err = inspecting.Inspect(ctx, a.tools); err != nil {
			return err
		}
	}
	linted, err := lint.Check(&input, a.Options)
	if err == nil {
		a.Result = audit.New(linted)
	}
	return err
}

func (a *auditing) makeFolder() error {
	if err := os.MkdirAll(a.Out, 0o777); err != nil {
		return err
	}
	if start, exists := output.Older(a.path(auditPage)); exists && !audit.IsPage(start) {
		return fmt.Errorf("%s is not an audit's page, and would be lost; choose another --out", a.path(auditPage))
	}
	return output.Guard([]string{a.path(auditPage), a.w.Record}, a.w.Files)
}

func (a *auditing) withoutModel() {
	a.Note("No model was asked. With --model NAME, audit also drafts cases, and measures where that model goes wrong.")
	a.Note("The gate below fails only on what an API would refuse. Add --fail-on warning to fail on the rest too.")
	if !a.mayWriteSuite() {
		return
	}
	if err := a.writeSuite(starter.Content{}, false); err != nil {
		a.Note("No suite was written, as these definitions make none that would run.")
	}
}

// mayWriteSuite is false for a suite that was edited, and for one whose drafted cases still fit the tools.
func (a *auditing) mayWriteSuite() bool {
	path := a.path(auditSuite)
	text, err := os.ReadFile(path)
	if err != nil {
		return errors.Is(err, os.ErrNotExist)
	}
	unedited, finished := audit.ReadSeal(text)
	if !unedited {
		a.Note("%s was edited, and is left as it is.", path)
		return false
	}
	hasTag := func(tag string) bool {
		return bytes.Contains(text, []byte(tag+",")) ||
			bytes.Contains(text, []byte(tag+"]"))
	}
	if a.w.Record == "" && !a.w.Replays() {
		return !hasTag(drafting.ModelWritten) // any drafts are worth more than placeholders
	}
	// The mock's templates serve only the model that the mock stood for.
	isItsOwn := len(a.w.Models) > 0 && bytes.Contains(text, []byte("drafts by "+a.w.Models[0].Name+". "))
	_, err = load.File(path, &suites.Options{Tools: tool.Served(a.tools)})
	return !finished || err != nil || hasTag(", "+drafting.Mock) && !isItsOwn
}

func (a *auditing) starter() *starter.Suite {
	return &starter.Suite{Path: a.path(auditSuite), Tools: a.tools, Deprecated: a.Deprecated}
}

func (a *auditing) writeSuite(content starter.Content, finished bool) error {
	text, _, err := a.starter().Text(content)
	if err == nil {
		err = output.WriteBytes(a.path(auditSuite), audit.Seal(text, finished))
	}
	if err == nil {
		a.Files = append(a.Files, a.path(auditSuite))
	}
	return err
}

func (a *auditing) writePage() error {
	trials := ""
	if slices.Contains(a.Files, a.path(auditTrials)) {
		trials = auditTrials
	}
	a.Files = append(a.Files, a.path(auditPage))
	return output.Write(a.path(auditPage), func(w io.Writer) error { return a.WritePage(w, trials) })
}
