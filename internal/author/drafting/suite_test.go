package drafting

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "drafting")
}

const twoTools = `[
{"name": "get_weather", "description": "Report the current conditions for one named city.", "parameters": {
  "type": "object", "required": ["city"], "properties": {"city": {"type": "string"}, "days": {"type": "integer"},
  "unit": {"enum": ["celsius", "fahrenheit", "kelvin"]}}}},
{"name": "get_time", "description": "Read the clock of a place.", "parameters": {
  "type": "object", "required": ["city"], "properties": {"city": {"type": "string"}}}}]`

// newJob asks for so many cases for get_weather and get_time.
func newJob(count int) *Job {
	tools := Must(tool.ParseFile("tools.json", []byte(twoTools)))
	return &Job{Tools: tools, Subjects: tools, Count: count, Path: "suite.yaml", Say: GinkgoWriter.Printf}
}

// wishesOf words what some orders ask for, as a tool's name and a kind.
func wishesOf(orders []*order) (all []string) {
	for _, o := range orders {
		for _, next := range o.wishes {
			all = append(all, fmt.Sprint(o.Name, " ", next.kind))
		}
	}
	return all
}
