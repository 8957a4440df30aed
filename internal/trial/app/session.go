package app

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// Setup is a client, and what it is told to use. Model and API may be empty.
type Setup struct {
	*Client
	Model, API string
}

// session is what one launch of a client has: a home of its own, and the stub servers.
type session struct {
	Setup
	stub *stub
	home string
}

// plainHome stands in a request for the temporary home, whose name is random and tells of the machine.
const plainHome = "/tmp/tooltrial"

// inherited names all that a client gets of our environment, so that it finds no login or setting of the user's.
var inherited = []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec"}

// modelName leaves out what would need quoting in a recipe's files.
var modelName = lazy.Regexp(`^(\w[\w.:/@\[\]+-]*)?$`)

// Check refuses a client that is not installed, and says how to install it.
func (s Setup) Check() error {
	if !modelName().MatchString(s.Model) {
		return fmt.Errorf("%s cannot be given the model %q", s.Name, s.Model)
	}
	if _, err := exec.LookPath(s.command[0]); err != nil {
		advice := "install it"
		if s.install != "" {
			advice = "install it with: " + s.install
		}
		return fmt.Errorf("%s is not installed, as there is no %s on the path; %s", s.Name, s.command[0], advice)
	}
	return nil
}

func (s *session) name() string { return s.Name }

func (*session) secrets() withhold.Secrets { return nil }

func (s *session) prepare(prompt, address string) (_ *exec.Cmd, err error) {
	if s.home, err = os.MkdirTemp("", "tooltrial"); err != nil {
		return nil, err
	}
	if s.home, err = filepath.EvalSymlinks(s.home); err != nil {
		return nil, err
	}
	fill := s.filler(address)
	for _, file := range append(slices.Clip(s.files), pair{name: "project/"}, pair{name: "tmp/"}) {
		if err := s.write(file.name, fill.Replace(file.text)); err != nil {
			return nil, err
		}
	}
	program := Command{Words: slices.Clone(s.command), Dir: filepath.Join(s.home, "project")}
	if cmp.Or(s.Model, s.defaultModel) != "" {
		program.Words = append(program.Words, s.modelArgs...)
	}
	for i, word := range program.Words {
		program.Words[i] = fill.Replace(word)
	}
	if path, err := exec.LookPath(program.Words[0]); err == nil {
		program.Words[0], _ = filepath.Abs(path) // it starts in another folder
	}
	command, err := program.prepare(prompt, address)
	if err == nil {
		command.Env = s.environment(fill)
	}
	return command, err
}

// write makes a file in the home or, for a name that ends in a slash, a folder.
func (s *session) write(name, text string) error {
	folder, file := filepath.Split(filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Join(s.home, folder), 0o700); err != nil || file == "" {
		return err
	}
	return os.WriteFile(filepath.Join(s.home, folder, file), []byte(text), 0o600)
}

func (s *session) environment(fill *strings.Replacer) []string {
	temporary := filepath.Join(s.home, "tmp")
	variables := []string{"LANG=C.UTF-8", "HOME=" + s.home, "USERPROFILE=" + s.home, "APPDATA=" + s.home,
		"LOCALAPPDATA=" + s.home, "TMPDIR=" + temporary, "TEMP=" + temporary, "TMP=" + temporary}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	for _, variable := range s.env {
		variables = append(variables, fill.Replace(variable))
	}
	return variables
}

func (s *session) filler(address string) *strings.Replacer {
	pairs := []string{
		"{url}", address, "{key}", placeholderKey, "{home}", filepath.ToSlash(s.home),
		"{model}", cmp.Or(s.Model, s.defaultModel),
	}
	for _, template := range s.eachServer {
		var entries []string
		for _, server := range s.stub.servers {
			fill := strings.NewReplacer("{server}", server.name, "{mcp}", address+stubPath+server.name)
			entries = append(entries, fill.Replace(template.text))
		}
		pairs = append(pairs, "{"+template.name+"}", strings.Join(entries, ","))
	}
	if len(s.eachAPI) > 0 {
		chosen := slices.IndexFunc(s.eachAPI, func(m jsonx.Member) bool { return m.Key == s.API })
		for _, value := range s.eachAPI[max(chosen, 0)].Value.Fields() {
			pairs = append(pairs, "{"+value.Key+"}", value.Value.Plain())
		}
	}
	return strings.NewReplacer(pairs...)
}

var notAlphanumeric = lazy.Regexp(`[^A-Za-z0-9]`)

// withPlainHome also finds the home where a client has made a folder's name of it.
func (s *session) withPlainHome(body []byte) []byte {
	asName := func(path string) []byte { return notAlphanumeric().ReplaceAll([]byte(path), []byte("-")) }
	quoted := jsonx.Quote(s.home)
	body = bytes.ReplaceAll(body, []byte(quoted[1:len(quoted)-1]), []byte(plainHome))
	return bytes.ReplaceAll(body, asName(s.home), asName(plainHome))
}

func (s *session) clear() {
	if s.home != "" {
		_ = os.RemoveAll(s.home) // it is a temporary folder
	}
}
