package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/rogpeppe/go-internal/testscript"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
)

// TestMain puts this test binary on the path as tooltrial, as npx, and as a program and a client to test.
func TestMain(m *testing.M) {
	// The race detector would wait a second at each exit.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){
		"tooltrial": main, "npx": standInServer, "agent": standInAgent, "client": standInClient,
	})
}

func TestSpecs(t *testing.T) {
	for variable := range strings.FieldsSeq(`OPENAI_API_KEY OPENAI_BASE_URL OPENAI_MODEL ANTHROPIC_API_KEY
		ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_GEMINI_BASE_URL
		AZURE_OPENAI_ENDPOINT AZURE_OPENAI_API_KEY AZURE_OPENAI_AD_TOKEN
		OPENAI_CUSTOM_HEADERS ANTHROPIC_CUSTOM_HEADERS`) {
		t.Setenv(variable, "")
	}
	RegisterFailHandler(Fail)
	RunSpecs(t, "tooltrial")
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", Root())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serveMock},
	})
}

// exits runs tooltrial and checks its exit code: exits CODE ARGUMENT...
func exits(script *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := script.Exec("tooltrial", args[1:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		code = exit.ExitCode()
		err = nil
	}
	script.Check(err)
	if strconv.Itoa(code) != args[0] {
		script.Fatalf("want exit code %s, got %d", args[0], code)
	}
}

// serveMock starts the mock on loopback, puts its address in URL, and logs each request's key to keys.log:
// serve [SCRIPT]
func serveMock(script *testscript.TestScript, _ bool, args []string) {
	var options mockmodel.Options
	var err error
	if len(args) > 0 {
		options.Script, err = mockmodel.ParseScript(args[0], []byte(script.ReadFile(args[0])))
		script.Check(err)
	}
	keys, err := os.Create(script.MkAbs("keys.log"))
	script.Check(err)
	mock := mockmodel.New(&options)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(keys, "key:", r.Header.Get("Authorization"))
		mock.ServeHTTP(w, r)
	}))
	script.Defer(func() { server.Close(); keys.Close() })
	script.Setenv("URL", server.URL+"/v1")
}

// start runs a program in a folder, and ends it with the spec.
func start(folder string, words ...string) *gexec.Session {
	GinkgoHelper()
	command := exec.Command(words[0], words[1:]...)
	command.Dir = folder
	session := Must(gexec.Start(command, GinkgoWriter, GinkgoWriter))
	DeferCleanup(func() { session.Kill().Wait(patience) })
	return session
}

const patience = 2 * time.Minute

func tooltrial(folder string, args ...string) *gexec.Session {
	GinkgoHelper()
	return start(folder, append([]string{"tooltrial"}, args...)...).Wait(patience)
}

// listening starts a command that serves, and returns its address.
func listening(folder string, args ...string) (*gexec.Session, string) {
	GinkgoHelper()
	session := start(folder, slices.Concat([]string{"tooltrial"}, args, []string{"--listen", "127.0.0.1:0"})...)
	Eventually(session.Err, patience).Should(gbytes.Say(`listening on \S+/v1`))
	return session, regexp.MustCompile(`listening on (\S+)`).FindStringSubmatch(string(session.Err.Contents()))[1]
}
