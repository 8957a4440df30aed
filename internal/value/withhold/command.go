package withhold

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

var (
	optionName = lazy.Regexp(`^(-[A-Za-z]|--|--[a-z][a-z-]{0,30})$`)
	// launcherWord matches what launchers of servers take: their subcommands, and packages by their usual names.
	launcherWord = lazy.Regexp(
		`^(run|exec|serve|start|stdio|mcp|mcp-server-[a-z-]+|@[a-z-]+/[a-z-]+(@latest)?)$`)
	moduleName   = lazy.Regexp(`^[a-z_]{1,20}(\.[a-z_]{1,20})*$`)
	plainName    = lazy.Regexp(`^[a-z]{1,10}([-_][a-z]{1,10})?$`)
	variableName = lazy.Regexp(`^[A-Z][A-Z_]*[0-9]?[A-Z_]*$`)
	headerName   = lazy.Regexp(`^[A-Za-z][A-Za-z-]*$`)
)

// Server returns an MCP server's URL or command. Of a command it keeps the program, the names of options,
// and the words that name a file.
func Server(target string) string {
	if strings.HasPrefix(target, "http://") || strings.HasPrefix(target, "https://") {
		return Address(target)
	}
	words, err := shellquote.Split(target)
	if err != nil {
		return Placeholder
	}
	for i, word := range words {
		if i > 0 || !isProgram(word) {
			words[i] = argument(word)
		}
	}
	return shellquote.Join(words...)
}

// App is Server for the command of the user's own program. It also keeps the prompt's place, a module's name, and a
// short plain word that is the value of no option.
func App(command string) string {
	words, err := shellquote.Split(command)
	if err != nil {
		return Placeholder
	}
	shown := slices.Clone(words)
	for i, word := range words {
		follows := func(option func(string) bool) bool { return i > 0 && option(words[i-1]) }
		isModule := follows(func(before string) bool { return before == "-m" }) && moduleName().MatchString(word)
		isPlain := plainName().MatchString(word) && !follows(optionName().MatchString)
		name, takesPrompt := strings.CutSuffix(word, "{prompt}")
		takesPrompt = takesPrompt && (name == "" || optionName().MatchString(strings.TrimSuffix(name, "=")))
		if !isModule && !isPlain && !takesPrompt && (i > 0 || !isProgram(word)) {
			shown[i] = argument(word)
		}
	}
	return shellquote.Join(shown...)
}

func isProgram(word string) bool {
	_, err := exec.LookPath(word)
	return err == nil
}

func argument(word string) string {
	if _, err := os.Stat(word); err == nil || optionName().MatchString(word) || launcherWord().MatchString(word) {
		return word
	}
	if name, _, found := strings.Cut(word, "="); found && optionName().MatchString(name) {
		return name + "=" + Placeholder
	}
	return assignment(word)
}

// Variable returns NAME=VALUE without the value. A bare word is kept if it names a variable that is set.
func Variable(pair string) string {
	if _, set := os.LookupEnv(pair); set {
		return pair
	}
	return assignment(pair)
}

func assignment(pair string) string {
	name, value, _ := strings.Cut(pair, "=")
	// A key in base 64 may end in equals signs.
	if strings.Trim(value, "=") == "" || !variableName().MatchString(name) {
		return Placeholder
	}
	return name + "=" + Placeholder
}

// Header returns "Name: value" without the value.
func Header(header string) string {
	name, _, found := strings.Cut(header, ":")
	if !found || !headerName().MatchString(name) {
		return Placeholder
	}
	return name + ": " + Placeholder
}

// Name returns what should be a variable's name, unless it may be a key that was written in its place.
func Name(word string) string {
	if variableName().MatchString(word) {
		return word
	}
	return Placeholder
}
