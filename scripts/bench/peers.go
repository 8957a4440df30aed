//go:build linux

package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

type peer struct {
	name string
	// command asks so many cases with the tools of the first of the bodies, scores them and writes its results.
	command func(installed string, bodies []byte, cases int) *exec.Cmd
}

// confined runs a peer in the bench's folder, with a closed port on loopback as its proxy for anything but the server.
func (b *bench) confined(command *exec.Cmd, environment ...string) *exec.Cmd {
	const closed = "http://127.0.0.1:9"
	command.Dir = b.folder
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.folder,
		"HTTP_PROXY=" + closed, "HTTPS_PROXY=" + closed, "NO_PROXY=127.0.0.1",
	}
	command.Env = append(command.Env, environment...)
	return command
}

func (b *bench) promptfoo(installed string, bodies []byte, cases int) *exec.Cmd {
	var tests []string
	for i := range cases {
		tests = append(tests, fmt.Sprintf(`{"vars":{"n":%d}}`, i))
	}
	config := b.write("promptfoo.json", fmt.Appendf(nil, `{"prompts":["Question {{n}}: what is the weather in Paris?"],
"providers":[{"id":"openai:chat:m","config":{"apiBaseUrl":"%s/v1","apiKey":"none","tools":%s}}],
"defaultTest":{"assert":[{"type":"is-valid-openai-tools-call"},
{"type":"javascript","value":
"output[0].function.name === 'get_weather' && JSON.parse(output[0].function.arguments).city === 'Paris'"}]},
"tests":[%s]}`, b.server.URL, gjson.GetBytes(bodies, "tools").Raw, strings.Join(tests, ",")))
	program := filepath.Join(installed, "node_modules", ".bin", "promptfoo")
	command := exec.Command(program, "eval", "--config", config, "--no-cache", "--no-share",
		"--no-table", "--no-progress-bar", "--max-concurrency", strconv.Itoa(concurrency))
	return b.confined(command,
		"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1",
		"PROMPTFOO_DISABLE_DEBUG_LOG=1", "PROMPTFOO_DISABLE_ERROR_LOG=1", "PROMPTFOO_DISABLE_REMOTE_GENERATION=true")
}

//go:embed inspect_task.py
var inspectTask []byte

func (b *bench) inspect(installed string, bodies []byte, cases int) *exec.Cmd {
	tools := b.write("tools.json", []byte(gjson.GetBytes(bodies, "tools.#.function").Raw))
	python := filepath.Join(installed, "py", "bin", "python")
	task := b.write("inspect_task.py", inspectTask)
	command := exec.Command(python, task, tools, strconv.Itoa(cases), strconv.Itoa(concurrency))
	return b.confined(command, "LOCAL_BASE_URL="+b.server.URL+"/v1", "LOCAL_API_KEY=none")
}
