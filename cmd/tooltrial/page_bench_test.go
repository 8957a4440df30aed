package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
)

// BenchmarkPage makes the HTML report of 100,000 trials over 2,479 tools, as a user does, and then filters it.
func BenchmarkPage(b *testing.B) {
	g := NewWithT(b)
	run := filepath.Join(b.TempDir(), "run.jsonl")
	page := filepath.Join(b.TempDir(), "run.html")
	writeLargeRun(g, run)
	report := func() *os.ProcessState {
		command := exec.Command("tooltrial", "report", run, "--report", page)
		g.Expect(command.Run()).To(Succeed())
		return command.ProcessState
	}
	b.Run("write", func(b *testing.B) {
		var cpu time.Duration
		for b.Loop() {
			ended := report()
			cpu += ended.UserTime() + ended.SystemTime()
		}
		written, err := os.Stat(page)
		g.Expect(err).NotTo(HaveOccurred())
		b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
		b.ReportMetric(float64(written.Size())/1e6, "MB")
	})
	b.Run("filter", func(b *testing.B) {
		if chromiumPath() == "" {
			b.Skip("no Chromium or Chrome is on the path")
		}
		if _, err := os.Stat(page); err != nil {
			report()
		}
		timeFilters(b, page)
	})
}

// timeFilters reports the slowest of some filters, from the change of address until the page is laid out.
func timeFilters(b *testing.B, page string) {
	tab := startBrowser(NewWithT(b))
	defer tab.close()
	tab.open(page, "view=trials&case=case-1")
	_, err := chromedp.Call(tab.tab, performance.Enable, performance.EnableParams{})
	tab.Expect(err).NotTo(HaveOccurred())
	filters := []string{
		"view=trials&q=record", "view=trials&status=fail", "view=trials&q=tool_12+wrong_tool&count=20",
		"view=trials&tool=tool_7&tag=tag-7", "view=trials&variant=other&change=broke",
		"view=trials&against=smallest&change=flipped", "view=trials", "view=cases",
	}
	var slowest, slowestCPU float64
	for b.Loop() {
		for _, filter := range filters {
			before := threadTime(tab)
			took, err := strconv.ParseFloat(tab.value(`(() => {
				const start = performance.now();
				history.replaceState(null, "", "#`+filter+`");
				dispatchEvent(new Event("hashchange"));
				document.body.getBoundingClientRect();
				return performance.now() - start;
			})()`), 64)
			tab.Expect(err).NotTo(HaveOccurred())
			slowest = max(slowest, took)
			slowestCPU = max(slowestCPU, 1000*(threadTime(tab)-before))
			tab.sees("#shown").Should(MatchRegexp(`^[1-9]`), filter)
		}
	}
	tab.sees("#shown").Should(HavePrefix("100,000 trials"))
	b.ReportMetric(slowest, "slowest-ms")
	b.ReportMetric(slowestCPU, "slowest-cpu-ms")
}

// threadTime is the CPU time of the page's thread so far, in seconds.
func threadTime(tab *browser) float64 {
	result, err := chromedp.Call(tab.tab, performance.GetMetrics, cdp.Empty{})
	tab.Expect(err).NotTo(HaveOccurred())
	at := slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ThreadTime" })
	return result.Metrics[at].Value
}

const (
	largeTools = 2479
	largeCases = 5000
)

// writeLargeRun makes up a sweep of two variants, in which a fifth of the trials call some other tool.
func writeLargeRun(g Gomega, path string) {
	file, err := os.Create(path)
	g.Expect(err).NotTo(HaveOccurred())
	defer file.Close()
	buffer := bufio.NewWriter(file)
	write := runfile.Writer(buffer)
	send := func(line runfile.Line) { g.Expect(write(line)).To(Succeed()) }
	header := &runfile.Header{
		Spec:     runfile.Spec{Seed: 1, Repeat: 2, Sweep: true, Counts: []int{5, 10, 20, 40, 128}},
		Version:  1,
		Planned:  100_000,
		Models:   []runfile.Model{{Name: "m"}},
		Variants: []string{"base", "other"},
		Suites:   []runfile.Suite{{Name: "s", File: "s.yaml"}},
		Command:  []string{"tooltrial", "sweep"},
	}
	send(header)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range largeTools {
		send(largeTool(i, random))
	}
	for i := range largeCases {
		send(&runfile.Case{
			Index: i, Suite: "s", ID: fmt.Sprint("case-", i), File: "s.yaml", Line: i + 1,
			Tags: []string{fmt.Sprint("tag-", i%20)}, Prompt: "Please find the record of " + madeUpWords(random, 25),
			Steps: []runfile.Step{{Want: fmt.Sprintf("tool_%d(…)", i%largeTools)}},
		})
	}
	for i := range header.Planned {
		t := largeTrial(i%largeCases, header.Counts[i/largeCases%5], random)
		t.Variant = header.Variants[i/largeCases/5%2]
		t.Repeat = i / largeCases / 10
		send(t)
	}
	send(&runfile.End{Trials: header.Planned})
	g.Expect(buffer.Flush()).To(Succeed())
}

func madeUpWords(random *rand.Rand, n int) string {
	syllables := strings.Fields("ac ber con da el fin gra hol in jo ka lem mor nu or pal")
	var words []string
	for range n {
		words = append(words, syllables[random.IntN(16)]+syllables[random.IntN(16)]+syllables[random.IntN(16)])
	}
	return strings.Join(words, " ")
}

func largeTool(index int, random *rand.Rand) *runfile.Tool {
	name := fmt.Sprint("tool_", index)
	definition := fmt.Sprintf(`{"name":%q,"description":%q,"parameters":{"type":"object","properties":`+
		`{"id":{"type":"string","description":%q},"limit":{"type":"integer"}},"required":["id"]}}`,
		name, madeUpWords(random, 25), madeUpWords(random, 10))
	return &runfile.Tool{Index: index, Name: name, File: "tools.json", Line: index + 1, Definition: []byte(definition)}
}

func largeTrial(c, count int, random *rand.Rand) *runfile.Trial {
	wanted := fmt.Sprint("tool_", c%largeTools)
	t := &runfile.Trial{
		Suite: "s", Case: fmt.Sprint("case-", c), Model: "m", ToolCount: count, Status: runfile.Pass,
		Expected: []string{wanted}, Calls: []runfile.Call{{Name: wanted, Arguments: `{"id":"A-1"}`}},
		Replies: []runfile.Reply{{ID: fmt.Sprint(random.Uint64())}}, Usage: runfile.Usage{Prompt: 90 * count},
	}
	at := random.IntN(count)
	for place := range count {
		t.Tools = append(t.Tools, (c+largeTools+place-at)%largeTools)
	}
	if random.IntN(5) == 0 {
		got := fmt.Sprint("tool_", t.Tools[(at+1+random.IntN(count-1))%count])
		t.Status = runfile.Fail
		t.Calls[0].Name = got
		t.Faults = []runfile.Fault{{Kind: runfile.WrongTool, Tool: got, Want: wanted, Got: got, Message: "got " + got}}
	}
	t.Selection = new(t.Status == runfile.Pass)
	return t
}
