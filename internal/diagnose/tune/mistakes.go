package tune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// mistake is a fault that a definition may have caused, in the names that the model saw.
type mistake struct {
	// request is the user's message that led to it.
	request string
	// missed is the tool that should have been called, and thief the one that should not. Either may be empty.
	missed, thief string
	// misused is a tool that was called with a bad argument, at path.
	misused, path string
	message       string
	// invented is a name that the model made up for the missed tool, or for the parameter at path.
	invented string
}

func (m mistake) involves(name string) bool {
	return m.missed == name || m.thief == name || m.misused == name
}

// searchMistakes is all that the writer and the renaming learn from, and holds nothing of a held-out case.
func (t *Tuning) searchMistakes(s *side) []mistake {
	var all []mistake
	for _, c := range t.Search {
		for _, trial := range s.trials[c.ID] {
			all = append(all, mistakesIn(s.job(c, 0), trial)...)
		}
	}
	return all
}

func mistakesIn(job plan.Job, t *runfile.Trial) []mistake {
	var all []mistake
	for _, fault := range t.Faults {
		m := mistake{request: requestAt(job, fault.Step), message: fault.Message}
		switch fault.Kind {
		case runfile.WrongTool:
			m.missed = fault.Want
			m.thief = fault.Got
		case runfile.MissingCall, runfile.NotRetrieved, runfile.NotOffered:
			m.missed = fault.Tool
			m.invented = inventedTool(t)
		case runfile.ExtraCall, runfile.ForbiddenCall:
			m.thief = fault.Tool
		case runfile.WrongArgument, runfile.SchemaViolation:
			m.misused = fault.Tool
			m.path = fault.Path
		case runfile.UnknownArgument:
			m.misused = fault.Tool
			m.path, m.invented = meantParameter(job, t, fault)
		default:
			continue
		}
		all = append(all, m)
	}
	return all
}

func requestAt(job plan.Job, step int) string {
	request := job.Prompt()
	for _, s := range job.Steps[:step+1] {
		request = cmp.Or(s.User, request)
	}
	return request
}

// inventedTool returns the name that a trial made up, where it can stand for only one tool.
func inventedTool(t *runfile.Trial) string {
	invented := toolsWith(t, runfile.UnknownTool)
	if len(invented) != 1 || len(toolsWith(t, runfile.MissingCall)) != 1 {
		return ""
	}
	return invented[0]
}

func toolsWith(t *runfile.Trial, kind runfile.FaultKind) []string {
	var names []string
	for _, fault := range t.Faults {
		if fault.Kind == kind && !slices.Contains(names, fault.Tool) {
			names = append(names, fault.Tool)
		}
	}
	return names
}

// meantParameter returns the path of the parameter that an invented argument stands for, and that argument's name.
// It is one that the call lacks and was faulted for: the nearest in spelling, if there are several.
// Failing that, it returns the fault's own path and no name.
func meantParameter(job plan.Job, t *runfile.Trial, fault runfile.Fault) (path, invented string) {
	called := tool.Find(job.Offered, fault.Tool)
	if called == nil {
		return fault.Path, ""
	}
	for _, call := range t.Calls {
		arguments, _ := jsonx.Parse([]byte(call.Arguments))
		given := arguments.Keys()
		place := slices.IndexFunc(given, func(key string) bool { return jsonx.Child("", key) == fault.Path })
		if call.Name != fault.Tool || place < 0 {
			continue
		}
		lacking := slices.DeleteFunc(slices.Clone(tool.SchemaOf(called).Node.Names()), func(name string) bool {
			return slices.Contains(given, name) || !isFaulted(t, fault.Tool, name)
		})
		if len(lacking) > 0 {
			meant, _ := phrase.Nearest(given[place], lacking)
			return jsonx.Child("", meant), given[place]
		}
	}
	return fault.Path, ""
}

func isFaulted(t *runfile.Trial, name, parameter string) bool {
	return slices.ContainsFunc(t.Faults, func(fault runfile.Fault) bool {
		return fault.Tool == name && strings.HasPrefix(fault.Path+"/", jsonx.Child("", parameter)+"/")
	})
}

// rivalOf returns the tool that this one is most often confused with, either way, or "".
func rivalOf(name string, mistakes []mistake) string {
	counts := map[string]int{}
	rival := ""
	for _, m := range mistakes {
		other := m.thief
		if m.thief == name {
			other = m.missed
		}
		if other == "" || !m.involves(name) {
			continue
		}
		counts[other]++
		if counts[other] > counts[rival] {
			rival = other
		}
	}
	return rival
}
