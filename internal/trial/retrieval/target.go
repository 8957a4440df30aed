package retrieval

import (
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

var ownName = lazy.Regexp(`^[\pL\pN][\pL\pN_.-]{0,63}$`)

// IsName reports whether a text can be a retriever's name.
func IsName(text string) bool { return ownName().MatchString(text) }

// CheckOwn says what is wrong with a retriever's name, or its URL or command. It quotes nothing that may be a secret.
func CheckOwn(name, target string) error {
	if !IsName(name) {
		return errors.New("a retriever's name is made of letters, digits, dots, hyphens and underscores")
	}
	if slices.Contains(builtIn, name) {
		return fmt.Errorf("the retriever %s is built in; give yours another name", name)
	}
	if err := checkTarget(target); err != nil {
		return fmt.Errorf("the retriever %s: %w", name, err)
	}
	return nil
}

func checkTarget(target string) error {
	if isURL(target) {
		_, err := client.ParseAddress(target)
		return err
	}
	words := commandWords(target)
	if len(words) == 0 {
		return errors.New("the command is empty, or a quote in it is left open")
	}
	if name, _, assigns := strings.Cut(words[0], "="); assigns && !strings.Contains(name, "/") {
		return errors.New("the command is run without a shell; set a variable with env NAME=VALUE COMMAND")
	}
	return nil
}

func isURL(target string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(target)), "://")
	return found && (scheme == "http" || scheme == "https")
}

func commandWords(target string) []string {
	if runtime.GOOS == "windows" {
		target = strings.ReplaceAll(target, `\`, `/`)
	}
	words, err := shellquote.Split(target)
	if err != nil {
		return nil
	}
	return words
}

// newChannel returns the way to a target that has been checked, and what its messages must not show.
func newChannel(target string, config Config) (channel, withhold.Secrets) {
	if isURL(target) {
		address, _ := url.Parse(strings.TrimSpace(target))
		web := &endpoint{address: address, http: client.NewHTTP(), timeout: config.Timeout, retries: config.Retries}
		return web, withhold.Program{URL: address.String()}.Secrets()
	}
	words := commandWords(target)
	return newCommand(words, config), withhold.Program{Command: words}.Secrets()
}
