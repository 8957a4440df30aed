package app

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/system/process"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// Command starts a program, with no shell.
type Command struct {
	// Words may hold {prompt}. With none, the prompt goes to standard input.
	Words []string
	Dir   string
	// Env holds further variables as NAME=VALUE. In a value, {url} stands for our address and {key} for a placeholder.
	Env []string
	// KeyVariables names further variables that hold a model's key.
	KeyVariables []string
}

const (
	promptWord     = "{prompt}"
	placeholderKey = "tooltrial-placeholder"
)

// pointers leads each SDK to our address. LangChain and LiteLLM read variables of their own first.
var pointers = []string{
	"TOOLTRIAL_BASE_URL={url}",
	"OPENAI_BASE_URL={url}/v1", "OPENAI_API_BASE={url}/v1", "OPENAI_API_KEY={key}",
	"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_URL={url}", "ANTHROPIC_API_KEY={key}",
	"GOOGLE_GEMINI_BASE_URL={url}", "GEMINI_API_KEY={key}", "GOOGLE_API_KEY={key}",
	"GOOGLE_GENERATIVE_AI_API_KEY={key}",
	// The Agents SDK would send each prompt to OpenAI, whatever its model's address.
	"OPENAI_AGENTS_DISABLE_TRACING=1",
}

// Check refuses a command that could not start, or that could take a prompt for code.
func (c *Command) Check() error {
	if len(c.Words) == 0 {
		return errors.New("the command is empty")
	}
	if process.Assigns(c.Words) {
		return errors.New("the command is run without a shell; set the variable before you run tooltrial")
	}
	for i, word := range c.Words {
		if _, takes := promptPrefix(word); strings.Contains(word, promptWord) && (!takes || i == 0) {
			return errors.New("{prompt} must be a whole argument, or follow --NAME=, so that no prompt is run as code")
		}
	}
	program := c.Words[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program, _ = filepath.Abs(filepath.Join(c.Dir, program))
	}
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("cannot start %s: %w", c.Words[0], errors.Unwrap(err))
	}
	return nil
}

// promptPrefix returns what stands before the prompt in an argument that takes it.
func promptPrefix(word string) (prefix string, takes bool) {
	prefix, takes = strings.CutSuffix(word, promptWord)
	isFlag := strings.HasPrefix(prefix, "-") && strings.IndexAny(prefix, "= ") == len(prefix)-1 &&
		strings.HasSuffix(prefix, "=")
	return prefix, takes && (prefix == "" || isFlag)
}

func (c *Command) prepare(prompt, address string) (*exec.Cmd, error) {
	words := slices.Clone(c.Words)
	for i, word := range words {
		if prefix, takes := promptPrefix(word); takes {
			words[i] = prefix + prompt
		}
	}
	command := exec.Command(words[0], words[1:]...)
	if slices.Equal(words, c.Words) {
		command.Stdin = strings.NewReader(prompt)
	}
	command.Dir = c.Dir
	command.Env = c.environment(address)
	return command, nil
}

func (*Command) name() string { return "the program" }

// environment is our own, with a placeholder for each key. Of two values for a name, the later holds.
func (c *Command) environment(address string) []string {
	own := os.Environ()
	variables := withhold.Environment(own, c.KeyVariables)
	for _, variable := range own {
		name, _, _ := strings.Cut(variable, "=")
		switch {
		case slices.Contains(variables, variable):
		case strings.HasSuffix(name, "_MODEL"):
			variables = append(variables, variable)
		case strings.HasSuffix(name, "_API_KEY") || slices.Contains(c.KeyVariables, name):
			variables = append(variables, name+"="+placeholderKey)
		}
	}
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		spared := strings.Trim(os.Getenv("NO_PROXY")+","+os.Getenv("no_proxy"), ",")
		variables = append(variables, name+"="+strings.TrimPrefix(spared+",127.0.0.1", ","))
	}
	fill := strings.NewReplacer("{url}", address, "{key}", placeholderKey)
	for _, variable := range slices.Concat(pointers, c.Env) {
		variables = append(variables, fill.Replace(variable))
	}
	return variables
}

// secrets returns what the program's output may not show.
func (c *Command) secrets() withhold.Secrets {
	return withhold.Program{Command: c.Words, Env: c.Env, Dir: c.Dir}.Secrets()
}
