package asker_test

import (
	"context"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/asker"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/wire"
)

var _ = Describe("the breaker", func() {
	const answered wire.Class = ""
	times := func(count int, class wire.Class) []wire.Class { return slices.Repeat([]wire.Class{class}, count) }
	// stopsAt returns the trial, counted from 1, after which the run stops, or 0.
	stopsAt := func(config asker.Config, endings []wire.Class) int {
		a := Must(asker.Open(context.Background(), config))
		defer a.Close()
		for i, class := range endings {
			t := &runfile.Trial{Model: "m", Case: fmt.Sprint(i)}
			if class != answered {
				t.Error = &runfile.Problem{Kind: string(class)}
			}
			if a.Observe(t) != nil {
				return i + 1
			}
		}
		return 0
	}

	DescribeTable("stops a run that cannot succeed", func(want int, endings ...[]wire.Class) {
		Expect(stopsAt(asker.Config{}, slices.Concat(endings...))).To(Equal(want))
	},
		Entry("at once for a bad key", 1, times(5, wire.BadKey)),
		Entry("at the third, once the model has answered", 4, times(1, answered), times(5, wire.BadKey)),
		Entry("not where answers come between", 0,
			times(1, answered), times(2, wire.BadKey), times(1, answered), times(2, wire.BadKey)),
		Entry("when eight cases are refused", 8, times(20, wire.BadRequest)),
		Entry("not for refusals after an answer", 0, times(1, answered), times(20, wire.BadRequest)),
		Entry("after fifty outages in a row", 50, times(60, wire.ServerError)),
	)

	DescribeTable("lets stored answers run on", func(config asker.Config) {
		Expect(stopsAt(config, times(20, wire.BadRequest))).To(BeZero())
	},
		Entry("in a replay", asker.Config{Replay: true}),
		Entry("from another source", asker.Config{Source: new(asker.Asker)}),
	)
})
