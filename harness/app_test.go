package harness_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites"
)

// The test binary is also a program that offers 25 tools, and asks once.
func init() {
	if len(os.Args) != 3 || os.Args[1] != "be-an-agent" {
		return
	}
	tools := `{"type":"function","function":{"name":"get_weather","description":"Get the weather."}}`
	for i := range 24 {
		const format = `,{"type":"function","function":{"name":"other_%d","description":"%s","parameters":` +
			`{"type":"object","properties":{"text":{"type":"string","description":"%[2]s"}}}}}`
		tools += fmt.Sprintf(format, i, strings.Repeat("Does something else. ", 8))
	}
	body := fmt.Sprintf(`{"model":"m","messages":[{"role":"user","content":%q}],"tools":[%s]}`, os.Args[2], tools)
	response, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json",
		strings.NewReader(body))
	if err != nil || response.Body.Close() != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func weatherFor(cases int) (*harness.Options, *suites.Suite, error) {
	text := "cases:\n"
	for i := range cases {
		text += fmt.Sprintf("  - {prompt: Get the weather %d, expect: [get_weather]}\n", i)
	}
	suite, err := suites.Parse("s.yaml", []byte(text), &suites.Options{App: true})
	app := &harness.App{Command: []string{os.Args[0], "be-an-agent", "{prompt}"}}
	return &harness.Options{Models: []harness.Model{{Name: harness.Mock}}, App: app}, suite, err
}

var _ = It("gates a program, and replays it with none", func(ctx context.Context) {
	options, suite, err := weatherFor(2)
	Expect(err).NotTo(HaveOccurred())
	options.Record = Temp("r.jsonl")
	Expect(Must(harness.Gate(ctx, options, suite)).Verdict.Status).To(Equal(reports.Passed))
	replayed := Must(harness.Run(ctx, &harness.Options{Replay: []string{options.Record}}, suite))
	Expect(replayed.Trials).To(HaveEach(And(HaveField("ToolCount", 25), HaveField("Status", BeEquivalentTo("pass")))))
	Expect(suite.Tools).To(BeEmpty())
})

// BenchmarkApp runs 200 cases with a launch each. It reports a trial's time, and that of the same launch with no
// tooltrial around it.
func BenchmarkApp(b *testing.B) {
	const cases, workers = 200, 8
	options, suite, err := weatherFor(cases)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if run, err := harness.Run(b.Context(), options, suite); err != nil || run.Trials[cases-1].Error != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(cases*b.N), "ms/trial")

	bare := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	}))
	defer bare.Close()
	start := time.Now()
	var launches sync.WaitGroup
	for range workers {
		launches.Go(func() {
			for range cases / workers {
				command := exec.Command(os.Args[0], "be-an-agent", "Get the weather")
				command.Env = []string{"OPENAI_BASE_URL=" + bare.URL}
				if err := command.Run(); err != nil {
					b.Error(err)
				}
			}
		})
	}
	launches.Wait()
	b.ReportMetric(float64(time.Since(start).Milliseconds())/cases, "program-ms/trial")
}
