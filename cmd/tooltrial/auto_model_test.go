package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

// asking is a request as a chanceModel sees it.
type asking struct {
	number, tools int
	// reworded is set where the tool has its new description.
	reworded bool
	// varied is set where there are words around the prompt.
	varied bool
}

var casePrompt = regexp.MustCompile(`case (\d+)`)

// chanceModel passes each case by a seeded chance. A chance below 0 is a server's error.
type chanceModel struct {
	mutex  sync.Mutex
	chance func(asking) float64
	seed   uint64
	asked  map[asking]int
	calls  int
}

func (m *chanceModel) become(chance func(asking) float64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.chance = chance
	m.seed++
	m.asked = map[asking]int{}
	m.calls = 0
}

func (m *chanceModel) count() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.calls
}

func (m *chanceModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	a := asking{tools: int(gjson.GetBytes(body, "tools.#").Int()), reworded: bytes.Contains(body, []byte("reworded"))}
	prompt := gjson.GetBytes(body, "messages.@reverse.0.content").Str
	found := casePrompt.FindStringSubmatch(prompt)
	a.number, _ = strconv.Atoi(found[1])
	a.varied = prompt != found[0]

	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.calls++
	m.asked[a]++
	// The luck is each request's own, so the order in which they come does not matter.
	var luck [32]byte
	copy(luck[:], fmt.Sprint(m.seed, a, m.asked[a]))
	switch chance := m.chance(a); {
	case chance < 0:
		w.WriteHeader(http.StatusInternalServerError)
	case rand.New(rand.NewChaCha8(luck)).Float64() < chance:
		_, _ = io.WriteString(w, Calls("a {}"))
	default:
		_, _ = io.WriteString(w, Calls("b {}"))
	}
}

// numberedSuite has cases that want the tool a, whose description is given.
func numberedSuite(cases int, description string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "name: s\ntools: [{name: a, description: %s}, {name: b}]\ncases:\n", description)
	for i := range cases {
		fmt.Fprintf(&text, "  - {id: c%d, prompt: case %d, expect: [a]}\n", i, i)
	}
	return Write("s.yaml", text.String())
}

// withNewTool is a numbered suite with one more case, which only a new tool can express.
func withNewTool(cases int) string {
	added := fmt.Sprintf("  - {id: c%d, prompt: case %[1]d, tools: [{name: a}, {name: c}], needs: [c], "+
		"expect_any: [[a], [c]]}\n", cases)
	return Write("s.yaml", Read(numberedSuite(cases, "plain"))+added)
}

// decided is a command's exit code, with what its JSON report says of decisions.
type decided struct {
	code      int
	Decision  string
	Decisions []runfile.Decision
	Verdict   reports.Verdict
	Cells     []reports.Cell
	Budgets   []struct {
		Sentence string `json:"these_cases_sentence"`
	}
	Notes []string

	complaints string
}

func (d decided) reasons() string { return strings.Join(d.Verdict.Reasons, "\n") }

func decide(args ...string) decided {
	GinkgoHelper()
	var out, complaints bytes.Buffer
	args = append(slices.Clip(args), "--format", "json")
	d := decided{code: run(context.Background(), args, terminal{Out: &out, Err: &complaints})}
	d.complaints = complaints.String()
	if d.code != int(badInput) {
		Expect(json.Unmarshal(out.Bytes(), &d)).To(Succeed(), d.complaints)
	}
	return d
}

func against(url string, args ...string) []string {
	return append(slices.Clip(args), "--model", "m", "--base-url", url, "--retries", "0")
}
