package harness_test

import (
	"errors"
	"io"
	"net/http/httptest"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/suites/load"
)

// benchmark runs about 10,000 trials at 20 tools for each round, and writes their run file.
func benchmark(b *testing.B, options *harness.Options) {
	b.Helper()
	suite, err := load.File("example:shop", nil)
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	options.Counts = []int{20}
	options.Repeat = 10_000/len(suite.Cases) + 1
	once := func() {
		planned, err := harness.NewPlan(options, suite)
		if err == nil {
			_, err = planned.Run(b.Context(), runfile.Writer(io.Discard))
			err = errors.Join(err, planned.Close())
		}
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
	}
	if options.Record != "" {
		once()
		options.Replay = []string{options.Record}
		options.Record = ""
	}
	for b.Loop() {
		once()
	}
	b.ReportMetric(float64(b.N*options.Repeat*len(suite.Cases))/b.Elapsed().Seconds(), "trials/s")
}

// BenchmarkLoopback includes the mock server's own work.
func BenchmarkLoopback(b *testing.B) {
	server := httptest.NewServer(mockmodel.New(nil))
	defer server.Close()
	benchmark(b, &harness.Options{Models: []harness.Model{{Name: "m", BaseURL: server.URL}}})
}

func BenchmarkReplay(b *testing.B) {
	options := mock()
	options.Record = filepath.Join(b.TempDir(), "answers.jsonl")
	benchmark(b, options)
}
