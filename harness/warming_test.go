package harness_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/suites"
)

// sameTools is a suite whose cases all have the same two tools.
func sameTools(cases int) *suites.Suite {
	text := "tools: [{name: clock, description: Tells the time.}, {name: dice, description: Rolls a die.}]\ncases:\n"
	for i := range cases {
		text += fmt.Sprintf("  - {id: c%d, prompt: Hello %d., expect: []}\n", i, i)
	}
	return Suite(text)
}

func sharedSweep(server *Server, counts ...int) *harness.Options {
	options := at(server)
	options.Counts = counts
	options.Draw = "shared"
	return options
}

// turnstile logs when requests come and end, by their numbers of tools, and answers one for each pass it is given.
type turnstile struct {
	passes chan struct{}
	mutex  sync.Mutex
	events []string
}

func (t *turnstile) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	tools := len(offeredIn(string(body)))
	t.log(fmt.Sprint("came ", tools))
	<-t.passes
	t.log(fmt.Sprint("ended ", tools))
	_, _ = io.WriteString(w, Says("Hello."))
}

func (t *turnstile) log(event string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.events = append(t.events, event)
}

func (t *turnstile) seen() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clone(t.events)
}

var _ = Describe("a sweep with a shared draw", func() {
	var gate *turnstile
	var server *Server
	var open func()
	BeforeEach(func() {
		gate = &turnstile{passes: make(chan struct{})}
		server = Serve(gate)
		open = sync.OnceFunc(func() { close(gate.passes) })
		DeferCleanup(open)
	})
	// start runs in the background. What it returns opens the turnstile and waits for the end.
	start := func(options *harness.Options, cases int) (finish func()) {
		suite := sameTools(cases)
		ended := make(chan error, 1)
		go func() {
			_, err := harness.Run(context.Background(), options, suite)
			ended <- err
		}()
		return func() {
			open()
			Expect(<-ended).To(Succeed())
		}
	}
	const patience = "30s"

	It("sends each list's first request at once, and the rest only after its answer", func() {
		finish := start(sharedSweep(server, 2, 3, 4), 6)
		Eventually(gate.seen, patience).Should(ConsistOf("came 2", "came 3", "came 4"))
		finish()
		Expect(gate.seen()).To(HaveLen(2 * 18))
		for _, tools := range []string{"2", "3", "4"} {
			own := slices.DeleteFunc(gate.seen(), func(event string) bool { return !strings.HasSuffix(event, tools) })
			Expect(own[:2]).To(Equal([]string{"came " + tools, "ended " + tools}))
		}
	})

	It("then sends the rest together", func() {
		finish := start(sharedSweep(server, 3), 4)
		gate.passes <- struct{}{}
		Eventually(gate.seen, patience).Should(Equal([]string{"came 3", "ended 3", "came 3", "came 3", "came 3"}))
		finish()
	})

	It("does not take a recorded answer for a warm cache", func() {
		options := sharedSweep(Serve(InTurn(Says("Hello."))), 3)
		options.Record = Temp("recording.jsonl")
		run(options, sameTools(2))
		options.Models[0].BaseURL = server.URL
		finish := start(options, 5)
		gate.passes <- struct{}{}
		Eventually(gate.seen, patience).Should(Equal([]string{"came 3", "ended 3", "came 3", "came 3"}))
		finish()
	})

	It("leaves a plain run to fill its workers at once", func() {
		finish := start(at(server), 3)
		Eventually(gate.seen, patience).Should(Equal([]string{"came 2", "came 2", "came 2"}))
		finish()
	})

	It("finishes each list before the next where there is one worker", func() {
		sets := sweep(sameTools(20), func(o *harness.Options) {
			o.Counts = []int{2, 5, 9}
			o.Draw = "shared"
			o.Repeat = 2
		})
		Expect(sets).To(HaveLen(120))
		for list := range slices.Chunk(sets, 20) {
			Expect(list).To(HaveEach(Equal(list[0])))
		}
	})

	It("goes on after a first request that fails", func() {
		options := sharedSweep(Serve(InTurn("not JSON", Says("Hello."))), 3)
		trials := run(options, sameTools(4)).Trials
		Expect(trials).To(HaveLen(4))
		Expect(trials).To(ContainElement(HaveField("Error", Not(BeNil()))))
	})

	It("stops at a limit with trials held back, and has a whole repeat before the next", func() {
		options := sharedSweep(Serve(InTurn(Says("Hello."))), 3)
		options.Repeat = 3
		options.MaxCalls = 1
		stopped, err := harness.Run(context.Background(), options, sameTools(4))
		Expect(err).To(MatchError(ContainSubstring("stopped early")))
		Expect(stopped.Trials).To(ConsistOf(HaveField("Repeat", 0)))
	})

	It("writes a whole batch", func() {
		options := sharedSweep(server, 3)
		options.Record = Temp("recording.jsonl")
		options.BatchOut = Temp("batch.jsonl")
		run(options, sameTools(4))
		Expect(strings.Count(Read(options.BatchOut), "\n")).To(Equal(4))
	})
})
