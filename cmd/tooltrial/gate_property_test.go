package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/reports"
)

// conduct is what a scripted model does with one request.
type conduct int

const (
	answersRight conduct = iota
	callsWrongTool
	inventsArgument
	staysSilent
	breaksDown
	refusesSize
)

// request names a trial as a server can: the nth asking of a prompt with so many tools.
type request struct {
	prompt     string
	tools, nth int
}

// scriptedModel answers by a table, and fills in what the table lacks by chance.
type scriptedModel struct {
	mutex    sync.Mutex
	table    map[request]conduct
	asked    map[request]int
	failRate float64
	seed     uint64
}

func (m *scriptedModel) conductFor(prompt string, tools int) conduct {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	key := request{prompt: prompt, tools: tools}
	m.asked[key]++
	key.nth = m.asked[key]
	if _, known := m.table[key]; !known {
		number, _ := strconv.Atoi(strings.Fields(prompt)[1])
		random := rand.New(rand.NewPCG(m.seed, uint64(number*10000+tools*100+key.nth)))
		m.table[key] = answersRight
		if random.Float64() < m.failRate {
			m.table[key] = callsWrongTool + conduct(random.IntN(3))
		}
	}
	return m.table[key]
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	prompt := gjson.GetBytes(body, "messages.0.content").Str
	reply := Calls("a {}")
	if strings.HasPrefix(prompt, "chat") {
		reply = Says("Hello.")
	}
	switch m.conductFor(prompt, int(gjson.GetBytes(body, "tools.#").Int())) {
	case callsWrongTool:
		reply = Calls("b {}")
	case inventsArgument:
		reply = Calls(`a {"invented":1}`)
	case staysSilent:
		reply = Says("")
	case breaksDown:
		w.WriteHeader(http.StatusInternalServerError)
	case refusesSize:
		w.WriteHeader(http.StatusBadRequest)
		reply = `{"error":{"message":"too many tools"}}`
	}
	_, _ = io.WriteString(w, reply)
}

// worsened returns a model for which some passes are failures or errors, and some answers of any kind are gone.
func (m *scriptedModel) worsened(random *rand.Rand) *scriptedModel {
	worse := &scriptedModel{table: maps.Clone(m.table)}
	share := []float64{0.05, 0.3, 1}[random.IntN(3)]
	to := callsWrongTool + conduct(random.IntN(5))
	keys := slices.SortedFunc(maps.Keys(m.table), func(a, b request) int {
		return strings.Compare(fmt.Sprint(a), fmt.Sprint(b))
	})
	// A refusal of the smallest count is a plain error, so half of the time only larger ones change.
	fromTools := []int{0, 5}[random.IntN(2)]
	for _, key := range keys {
		if key.tools >= fromTools && random.Float64() < share && (m.table[key] == answersRight || to >= breaksDown) {
			worse.table[key] = to
		}
	}
	return worse
}

func randomSuite(random *rand.Rand, cases int, floors bool) string {
	text := "name: s\ntools: [{name: a, parameters: {type: object, properties: {x: {}}}}, {name: b}, {name: c}]\n" +
		"cases:\n"
	for i := range cases {
		kind := "call"
		expect := "[a]"
		needs := "[b]"
		if random.IntN(4) == 0 {
			kind, expect = "chat", "[]"
		}
		if i > 0 && random.IntN(5) == 0 {
			needs = "[a, b, c]"
		}
		tag := []string{"pay", "Pay", "pay back", "other"}[i*random.IntN(4)%4]
		text += fmt.Sprintf("  - {id: c%d, prompt: %s %d, expect: %s, needs: %s, tags: [%s]}\n",
			i, kind, i, expect, needs, tag)
	}
	if floors {
		choices := []string{
			"0.7", "{valid: 0.9}", "{selection: 0.8}", "{arguments: 1}", "{tags: {pay: 0.8}}",
			"{pass: 0.5, tags: {pay: {valid: 1}}}",
		}
		text += "require: " + choices[random.IntN(len(choices))] + "\n"
	}
	return text
}

// inProcess runs a command, and returns its exit code and the verdict in its JSON report.
func inProcess(args ...string) (int, reports.Verdict) {
	GinkgoHelper()
	var out, complaints bytes.Buffer
	code := run(context.Background(), append(args, "--format", "json"), terminal{Out: &out, Err: &complaints})
	Expect(code).NotTo(Equal(2), complaints.String())
	var report struct{ Verdict reports.Verdict }
	Expect(json.Unmarshal(out.Bytes(), &report)).To(Succeed())
	codes := map[string]int{reports.Passed: 0, reports.Measured: 0, reports.Failed: 1, reports.Incomplete: 3}
	Expect(code).To(Equal(codes[report.Verdict.Status]), "the words and the code agree")
	return code, report.Verdict
}

// ask runs a command against a model, and returns what inProcess does and the number of requests.
func ask(m *scriptedModel, args ...string) (code int, verdict reports.Verdict, requests int) {
	GinkgoHelper()
	m.asked = map[request]int{}
	server := Serve(m)
	code, verdict = inProcess(append(args, "--model", "m", "--base-url", server.URL, "--retries", "0")...)
	return code, verdict, len(server.Requests())
}

func expectAccounted(verdict reports.Verdict, requests int) {
	GinkgoHelper()
	accounted := 0
	for _, share := range slices.Concat(verdict.Account.Held, verdict.Account.NotJudged) {
		accounted += share.Trials
	}
	Expect(accounted).To(Equal(requests))
	if verdict.Status == reports.Passed && len(verdict.Account.NotJudged) > 0 {
		Expect(verdict.Reasons[0]).To(MatchRegexp("not judged|no pass mark was set"))
	}
}

var _ = Describe("the gate, over random suites, floors, tags, counts, shards and baselines", func() {
	const scenarios = 60
	for seed := range uint64(scenarios) {
		It(fmt.Sprint("holds in scenario ", seed), func() {
			random := rand.New(rand.NewPCG(seed, 11))
			folder := GinkgoT().TempDir()
			newModel := func() *scriptedModel {
				rate := []float64{0, 0.1, 0.3, 0.9}[random.IntN(4)]
				return &scriptedModel{table: map[request]conduct{}, failRate: rate, seed: random.Uint64()}
			}
			// The baseline's suite shares its first cases with the run's, and may have more or fewer.
			suiteSeed, sweep := random.Uint64(), random.IntN(2) == 0
			command := func(floors bool) []string {
				text := randomSuite(rand.New(rand.NewPCG(suiteSeed, 0)), 3+random.IntN(6), floors)
				words := []string{"run", Write("s.yaml", text), "--repeat", strconv.Itoa(1 + random.IntN(3))}
				if sweep {
					words[0] = "sweep"
					words = append(words, "--counts", []string{"2,6", "2,7", "2,3,6"}[random.IntN(3)])
				}
				return slices.Clip(words)
			}
			var gates, baseline []string
			if random.IntN(2) == 0 {
				baseline = []string{"--baseline", filepath.Join(folder, "base.jsonl")}
				ask(newModel(), append(command(false), "--out", baseline[1])...)
			}
			if random.IntN(3) == 0 {
				gates = []string{"--min-pass", []string{"0.5", "0.9", "1"}[random.IntN(3)]}
			}
			args := slices.Concat(command(random.IntN(2) == 0), gates, baseline)

			check := func(name string, m *scriptedModel) int {
				whole := filepath.Join(folder, name+".jsonl")
				code, verdict, requests := ask(m, slices.Concat(args, []string{"--out", whole})...)
				if verdict.Partial || code == 3 {
					return code
				}
				expectAccounted(verdict, requests)
				checked, _ := inProcess("report", "--check", whole)
				Expect(checked).To(Equal(code), "report --check exits as the run did")

				shards := []string{filepath.Join(folder, name+"1.jsonl"), filepath.Join(folder, name+"2.jsonl")}
				for i, path := range shards {
					ask(m, slices.Concat(args, []string{"--shard", fmt.Sprint(i+1, "/2"), "--out", path})...)
				}
				merged, verdict := inProcess(slices.Concat([]string{"report"}, shards, baseline)...)
				Expect(merged).To(Equal(code), "merged shards exit as the whole run does")
				expectAccounted(verdict, requests)
				return code
			}
			model := newModel()
			before := check("first", model)
			after := check("worse", model.worsened(random))
			Expect(before != 0 && after == 0).To(BeFalse(), "a worse model passes where a better one did not")
		})
	}
})
