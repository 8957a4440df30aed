package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/author/importer"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites/load"
)

// sessionLog holds sessions of 20 turns: ten questions, each with a call and an answer.
func sessionLog(sessions int) string {
	const tools = `[{"type":"function","function":{"name":"get_order",` +
		`"parameters":{"type":"object","properties":{"id":{"type":"integer"}}}}}]`
	var log strings.Builder
	for session := range sessions {
		history := `{"role":"system","content":"You track orders."}`
		ask := func(added, reply string) {
			history += "," + added
			fmt.Fprintf(&log, `{"request":{"model":"m","messages":[%s],"tools":%s},"response":%s}`+"\n",
				history, tools, reply)
		}
		for id := 10 * session; id < 10*session+10; id++ {
			ask(fmt.Sprintf(`{"role":"user","content":"Where is order %d?"}`, id),
				Calls(fmt.Sprintf(`get_order {"id":%d}`, id)))
			ask(fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"get_order",`+
				`"arguments":"{\"id\":%d}"}}]},{"role":"tool","tool_call_id":"a","content":"shipped"}`, id),
				Says("It has shipped."))
			history += `,{"role":"assistant","content":"It has shipped."}`
		}
	}
	return log.String()
}

// BenchmarkSessions imports a log, and replays every turn of it.
func BenchmarkSessions(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	for _, sessions := range []int{250, 1000} {
		b.Run(fmt.Sprint(sessions), func(b *testing.B) {
			path := func(name string) string { return filepath.Join(b.TempDir(), name) }
			log := sessionLog(sessions)
			job := &importer.Job{Files: []string{path("log.jsonl")}, Out: path("s.yaml"), Record: path("r.jsonl")}
			job.Force = true
			check(os.WriteFile(job.Files[0], []byte(log), 0o600))
			for b.Loop() {
				_, err := job.Do(b.Context())
				check(err)
				suite, err := load.File(job.Out, nil)
				check(err)
				ran, err := harness.Run(b.Context(), &harness.Options{Replay: []string{job.Record}}, suite)
				check(err)
				if last := ran.Trials[sessions-1]; last.Status != runfile.Pass || len(last.Replies) != 20 {
					b.Fatal(last)
				}
			}
			for unit, file := range map[string]string{"log-MB": job.Files[0], "suite-MB": job.Out,
				"recording-MB": job.Record} {
				info, err := os.Stat(file)
				check(err)
				b.ReportMetric(float64(info.Size())/1e6, unit)
			}
		})
	}
}
