package recall_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/recall"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/suites/load"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "recall")
}

// labelled writes a suite of labelled queries. Each case's tag is the number of tools that it needs.
func labelled(catalog, queries string) string {
	var cases []string
	gjson.ForEachLine(queries, func(q gjson.Result) bool {
		cases = append(cases, fmt.Sprintf(`{"id":%s,"prompt":%s,"expect":%s,"tags":["needs-%d"]}`,
			q.Get("id").Raw, q.Get("prompt").Raw, q.Get("tools").Raw, q.Get("tools.#").Int()))
		return true
	})
	return `{"tools":` + jsonx.Quote(catalog) + `,"cases":[` + strings.Join(cases, ",") + `]}`
}

func measureFile(path string, tags ...string) (*recall.Result, error) {
	all, err := load.Paths([]string{path}, nil)
	if err != nil {
		return nil, err
	}
	return measured(all, tags, recall.Options{By: []string{"bm25"}, Tops: []int{10}})
}

var _ = DescribeTable("recall at 10 is within a point of bm25s with stemming, or above it",
	func(catalog, queries string, cases int, reference float64) {
		suite := labelled(Shared("retrieval", catalog), Read(Shared("retrieval", queries)))
		rate := Must(measureFile(Write("suite.json", suite), "needs-1")).Recall[0]
		Expect(rate.N).To(Equal(cases))
		Expect(*rate.Rate).To(BeNumerically(">=", reference-0.01))
	},
	Entry("among MCP servers' tools", "catalog.json", "queries.jsonl", 303, 0.964),
	Entry("on ToolE", "toole-catalog.json", "toole-queries.jsonl", 1194, 0.710),
)

// BenchmarkRecall loads and measures 338 queries over 2,479 tools, and over ten renamed copies of each.
func BenchmarkRecall(b *testing.B) {
	RegisterTestingT(b)
	folder := Root("..", "shared", "retrieval")
	if _, err := os.Stat(folder); err != nil {
		b.Skip("third-party data is not in the repository")
	}
	originals := gjson.Get(Read(filepath.Join(folder, "catalog.json")), "tools").Array()
	for _, copies := range []int{1, 10} {
		var tools []string
		for i := range copies {
			for _, t := range originals {
				name := t.Get("name")
				renamed := jsonx.Quote(strings.TrimPrefix(fmt.Sprint(i, "_", name.Str), "0_"))
				tools = append(tools, strings.Replace(t.Raw, name.Raw, renamed, 1))
			}
		}
		catalog := filepath.Join(b.TempDir(), "catalog.json")
		suite := filepath.Join(b.TempDir(), "suite.json")
		queries := Read(filepath.Join(folder, "queries.jsonl"))
		Expect(os.WriteFile(catalog, []byte("["+strings.Join(tools, ",")+"]"), 0o600)).To(Succeed())
		Expect(os.WriteFile(suite, []byte(labelled(catalog, queries)), 0o600)).To(Succeed())
		b.Run(fmt.Sprint(len(tools), " tools"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := measureFile(suite); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
