package reports_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/reports"
	"github.com/tooltrial/tooltrial/suites/load"
)

// A recorded run is held to two floors. The model passed 13 of its 16 cases.
func ExampleResults_Report() {
	suite, err := load.File("../suites/examples/basics.yaml", nil)
	if err != nil {
		log.Fatal(err)
	}
	options := &harness.Options{Replay: []string{"../suites/examples/basics.recording.jsonl"}, Counts: []int{12}}
	run, err := harness.Run(context.Background(), options, suite)
	if err != nil {
		log.Fatal(err)
	}
	results, err := reports.Of(run)
	if err != nil {
		log.Fatal(err)
	}
	for _, floor := range []float64{0.8, 0.9} {
		report, err := results.Report(&reports.Options{MinPass: &floor})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(floor, report.Verdict.Status)
	}
	// Output:
	// 0.8 pass
	// 0.9 fail
}
