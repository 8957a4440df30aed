package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tooltrial/tooltrial/internal/author/importer"
	"github.com/tooltrial/tooltrial/internal/testkit/otlp"
)

// BenchmarkLargeExport imports 400 MB: about 40,000 conversations that all differ.
// Its peak memory is the process's, so run one kind at a time.
func BenchmarkLargeExport(b *testing.B) {
	system := strings.Repeat("word ", 1850)
	kinds := map[string]func(i int, prompt string) string{
		"log": func(_ int, prompt string) string {
			return pair(fmt.Sprintf(`"instructions":%q,"input":%q,%s`, system, prompt, offered), called)
		},
		"traces": func(i int, prompt string) string {
			asks := strings.Replace(otlp.Asks, "Oslo?", prompt, 1)
			history := fmt.Sprintf(`[{"role":"system","content":%q},%s]`, system, asks)
			return otlp.Export(otlp.GenAISpan(fmt.Sprint("t", i), "s", history, otlp.CallsWeather))
		},
	}
	for kind, line := range kinds {
		for name, sample := range map[string]int{"sampled": 200, "whole": 0} {
			b.Run(kind+"/"+name, func(b *testing.B) { importLarge(b, line, sample) })
		}
	}
}

func importLarge(b *testing.B, line func(i int, prompt string) string, sample int) {
	dir := b.TempDir()
	file, err := os.Create(filepath.Join(dir, "export.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	for i, size := 0, 0; size < 400e6; i++ {
		n, err := file.WriteString(line(i, fmt.Sprint("Question ", i)))
		if err != nil {
			b.Fatal(err)
		}
		size += n
	}
	job := &importer.Job{Files: []string{file.Name()}, Out: filepath.Join(dir, "s.yaml"), Sample: sample, Force: true}
	for b.Loop() {
		summary, err := job.Do(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(summary.Cases), "cases")
	}
}
