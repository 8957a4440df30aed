package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// signInError words a reply with status 401.
func (s Server) signInError(reply http.Header) error {
	where := "with --header"
	if s.Config != "" {
		where = "under its headers in " + s.Config
	}
	switch {
	case len(s.Headers) > 0:
		return errors.New("it needs a sign-in, and refused the headers that it was given (401); check the token " +
			where)
	case strings.Contains(reply.Get("WWW-Authenticate"), "resource_metadata"):
		return errors.New("it needs a sign-in by OAuth (401), which tooltrial does not do; give a token " + where)
	}
	return errors.New("it needs a sign-in (401); give a token " + where)
}

// runHelper adds the headers that the server's headersHelper prints. Its output is never quoted.
func (s *Server) runHelper(ctx context.Context, options Options) error {
	if s.headersHelper == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(options.Timeout, DefaultTimeout))
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-c", s.headersHelper)
	if runtime.GOOS == "windows" {
		command = exec.CommandContext(ctx, "cmd", "/c", s.headersHelper)
	}
	command.Dir = s.Dir
	command.WaitDelay = grace
	command.Env = append(withhold.Environment(os.Environ(), options.KeyVariables),
		"CLAUDE_CODE_MCP_SERVER_NAME="+s.Name, "CLAUDE_CODE_MCP_SERVER_URL="+s.URL)
	printed := new(capture).begin()
	command.Stdout = printed
	if err := command.Run(); err != nil {
		return fmt.Errorf("its headersHelper failed: %w", err)
	}
	headers, _ := jsonx.ParseLoose([]byte(printed.String()))
	if !headers.Is(jsonx.Object) {
		return errors.New("its headersHelper did not print a JSON object of headers")
	}
	s.Headers = slices.Clone(s.Headers)
	for _, header := range headers.Members {
		isReplaced := func(line string) bool {
			return strings.HasPrefix(strings.ToLower(line), strings.ToLower(header.Key)+":")
		}
		s.Headers = append(slices.DeleteFunc(s.Headers, isReplaced), header.Key+": "+header.Value.Plain())
	}
	return nil
}
