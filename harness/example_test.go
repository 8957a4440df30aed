package harness_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"

	"github.com/tooltrial/tooltrial/harness"
	"github.com/tooltrial/tooltrial/suites"
)

func ExampleRun() {
	// Tools come straight from the parameters that the application gives to openai-go.
	tools, err := suites.ToolsFrom(openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
		Name:        "get_weather",
		Description: openai.String("Get the weather in a city."),
		Parameters: openai.FunctionParameters{
			"type":       "object",
			"properties": map[string]any{"city": map[string]any{"type": "string"}},
		},
	}))
	if err != nil {
		log.Fatal(err)
	}
	suite, err := suites.Build("weather", "", tools, suites.Draft{
		ID: "paris", Prompt: "What is the weather in Paris?",
		Expect: []map[string]any{suites.Call("get_weather", map[string]any{"city": "Paris"})},
	})
	if err != nil {
		log.Fatal(err)
	}
	options := &harness.Options{Models: []harness.Model{{Name: harness.Mock}}}
	result, err := harness.Run(context.Background(), options, suite)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Trials[0].Status, result.Trials[0].Calls[0].Arguments)
	// Output: pass {"city":"Paris"}
}

func ExampleRegistry() {
	var registry harness.Registry
	err := registry.Register(&suites.Tool{Name: "get_time", Description: "Tell the time."},
		func(context.Context, json.RawMessage) (any, error) { return "12:00", nil })
	if err != nil {
		log.Fatal(err)
	}
	text := `cases: [{prompt: "What time is it?",
  steps: [{expect: [get_time]}, {expect: [], reply: {$contains: "12:00"}}]}]`
	suite, err := suites.Parse("time.yaml", []byte(text), &suites.Options{Tools: registry.Tools()})
	if err != nil {
		log.Fatal(err)
	}
	options := &harness.Options{Models: []harness.Model{{Name: harness.Mock}}, Registry: &registry}
	result, err := harness.Run(context.Background(), options, suite)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Trials[0].Status, *result.Trials[0].Calls[0].Result)
	// Output: pass 12:00
}
