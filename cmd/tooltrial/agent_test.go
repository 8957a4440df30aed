package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// agentPost is a request that the stand-in agent makes. Its body may hold {prompt}, {today}, {id}, {folder} and {tmp}.
type agentPost struct {
	Path, Body string
	Headers    map[string]string
	// Unless keeps it from being made for a prompt that holds this text, and If for one that does not.
	Unless, If string
}

// standInAgent makes the requests in agent.json, and runs a tool loop on the last. Some prompts make it misbehave.
func standInAgent() {
	text, _ := io.ReadAll(os.Stdin)
	prompt := strings.Join(os.Args[1:], " ") + string(text)
	note("launches", prompt)
	note("environment", strings.Join(os.Environ(), "\n"))
	misbehave(prompt)
	var posts []agentPost
	content, _ := os.ReadFile("agent.json")
	_ = json.Unmarshal(content, &posts)
	folder, _ := os.Getwd()
	quoted, _ := json.Marshal(prompt)
	fill := strings.NewReplacer("{prompt}", string(quoted[1:len(quoted)-1]), "{folder}", folder,
		"{today}", time.Now().Format("Monday, January 2, 2006 15:04:05.000"), "{id}", rand.Text()+"7",
		"{tmp}", os.TempDir()+"/work"+strings.ToLower(rand.Text()))
	for _, p := range posts {
		if strings.Contains(prompt, p.If) && (p.Unless == "" || !strings.Contains(prompt, p.Unless)) {
			p.Body = fill.Replace(p.Body)
			p.loop(prompt)
		}
	}
}

func note(file, line string) {
	log, _ := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	_, _ = fmt.Fprintln(log, line)
	_ = log.Close()
}

func misbehave(prompt string) {
	if strings.Contains(prompt, "children") {
		// One stays in the group, one leaves it, and one of those also loses its parent.
		const script = `sleep 300 & echo $! >>children; setsid env -i sleep 300 & echo $! >>children
			(setsid sleep 300 & echo $! >>children); echo; wait`
		child := exec.Command("sh", "-c", script)
		started, _ := child.StdoutPipe()
		_ = child.Start()
		note("children", strconv.Itoa(child.Process.Pid))
		_, _ = started.Read(make([]byte, 1))
	}
	switch {
	case strings.Contains(prompt, "crash"):
		fmt.Fprintln(os.Stderr, "Traceback:\n  line 7\nKeyError: sk-proj-a1B2c3D4e5F6g7H8i9J0k1L2m3N4 \x1b[31m")
		os.Exit(1)
	case strings.Contains(prompt, "killed"):
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
	case strings.Contains(prompt, "hang"):
		fmt.Println("waiting for the database")
		time.Sleep(time.Hour)
	case strings.Contains(prompt, "silent"):
		fmt.Println("nothing to do")
		os.Exit(0)
	}
}

func (p agentPost) loop(prompt string) {
	for {
		request, _ := http.NewRequest(http.MethodPost, os.Getenv("ANTHROPIC_BASE_URL")+p.Path,
			strings.NewReader(p.Body))
		request.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
		for name, value := range p.Headers {
			request.Header.Set(name, value)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			os.Exit(1)
		}
		reply, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		note("replies", string(reply))
		message := gjson.GetBytes(reply, "choices.0.message")
		added := "," + message.Raw
		for _, call := range message.Get("tool_calls").Array() {
			note("ran", call.Get("function.name").Str)
			added += `,{"role":"tool","tool_call_id":` + call.Get("id").Raw + `,"content":"the tool's own result"}`
		}
		if !message.Get("tool_calls.0").Exists() || strings.Contains(prompt, "once") {
			return
		}
		messages := gjson.Get(p.Body, "messages")
		end := messages.Index + len(messages.Raw) - 1
		p.Body = p.Body[:end] + added + p.Body[end:]
	}
}
