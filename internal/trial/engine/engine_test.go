package engine_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/engine"
	"github.com/tooltrial/tooltrial/internal/trial/plan"
	"github.com/tooltrial/tooltrial/internal/trial/retrieval"
	"github.com/tooltrial/tooltrial/suites"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "engine")
}

// subject plays by a function, with no model.
type subject func(plan.Job) (*runfile.Trial, error)

func (s subject) Play(_ context.Context, job plan.Job) (*runfile.Trial, error) { return s(job) }

func passes(plan.Job) (*runfile.Trial, error) { return &runfile.Trial{Status: runfile.Pass}, nil }

func run(ctx context.Context, workers int, s subject, policy engine.Policy) error {
	config := engine.Config{Concurrency: workers}
	config.Subject = func(*asker.Asker, *retrieval.Set) engine.Subject { return s }
	return engine.Run(ctx, config, policy)
}

func jobs(count int) []plan.Job {
	suite := Suite("tools: [{name: a}]\ncases: [{id: c, prompt: Hi, expect: [a]}]")
	settings := plan.Settings{Spec: runfile.Spec{Repeat: count}, Models: []*runfile.Model{{Name: "m"}}}
	return slices.Collect(Must(plan.New([]*suites.Suite{suite}, settings)).Jobs())
}

// once is the policy of one round, whose trials it keeps by their places.
func once(count int, into map[int]*runfile.Trial) engine.Policy {
	return func(e *engine.Engine) error {
		return e.Round(slices.Values(jobs(count)), func(place int, _ plan.Job, t *runfile.Trial) error {
			into[place] = t
			return nil
		})
	}
}

var _ = Describe("the engine", func() {
	var trials map[int]*runfile.Trial
	BeforeEach(func() { trials = map[int]*runfile.Trial{} })

	It("names each trial of any subject, and gives it with its job's place", func(ctx SpecContext) {
		Expect(run(ctx, 4, passes, once(50, trials))).To(Succeed())
		Expect(trials).To(HaveLen(50))
		for place, t := range trials {
			Expect(t).To(And(HaveField("Repeat", place), HaveField("Case", "c"), HaveField("Model", "m")))
		}
	})

	It("plays as many at once as it has workers, and no more", func(ctx SpecContext) {
		var playing, over atomic.Int32
		full := make(chan struct{})
		fill := sync.OnceFunc(func() { close(full) })
		crowd := func(job plan.Job) (*runfile.Trial, error) {
			defer playing.Add(-1)
			if now := playing.Add(1); now == 3 {
				fill()
			} else if now > 3 {
				over.Add(1)
			}
			<-full
			return passes(job)
		}
		Expect(run(ctx, 3, crowd, once(30, trials))).To(Succeed())
		Expect(over.Load()).To(BeZero())
	})

	DescribeTable("keeps the trials that ended, and starts no more, after", func(fault func() error, want string) {
		failing := func(job plan.Job) (*runfile.Trial, error) {
			if job.Repeat == 5 {
				return nil, fault()
			}
			return passes(job)
		}
		Expect(run(context.Background(), 1, failing, once(50, trials))).To(MatchError(ContainSubstring(want)))
		Expect(trials).To(HaveLen(5))
	},
		Entry("an error", func() error { return errors.New("no more") }, "no more"),
		Entry("a panic", func() error { panic("planted") }, "a bug in tooltrial"),
	)

	It("starts nothing once its context has ended", func() {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		Expect(run(ctx, 2, passes, once(5, trials))).To(MatchError(context.Canceled))
		Expect(trials).To(BeEmpty())
	})

	It("gives each try of an experiment a draw that no run has", func(ctx SpecContext) {
		job := jobs(1)[0]
		Expect(run(ctx, 2, passes, func(e *engine.Engine) error {
			x := &engine.Experiment{Engine: e}
			tried := slices.Concat(Must(x.Try(job, job)), Must(x.Try(job)))
			for i, t := range tried {
				Expect(t.Repeat).To(Equal(recording.FirstFreshDraw + 1 + i))
			}
			return nil
		})).To(Succeed())
	})
})
