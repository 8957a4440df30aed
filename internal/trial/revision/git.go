package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// repository is a clone, by its top folder. Only commands that read git's own store are run in it: no filter, hook or
// attribute of any revision takes effect.
type repository struct{ top string }

func findRepository(ctx context.Context, folder string) (repository, error) {
	top, err := repository{folder}.text(ctx, "rev-parse", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return repository{}, errors.New("git is not on the path; install it, or gate with --baseline")
	}
	if err != nil {
		return repository{},
			fmt.Errorf("%w\nThe suite must be committed in a clone: git init && git add . && git commit", err)
	}
	return repository{top}, nil
}

func (r repository) run(ctx context.Context, out io.Writer, args ...string) error {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "git", append([]string{"-C", r.top}, args...)...)
	command.Stdout = out
	command.Stderr = &complaint
	err := command.Run()
	if err != nil && complaint.Len() > 0 {
		return errors.New("git: " + strings.TrimSpace(complaint.String()))
	}
	return err
}

func (r repository) text(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.run(ctx, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func (r repository) commit(ctx context.Context, ref string) (string, error) {
	return r.text(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
}

// missing says how to get a commit that the clone lacks.
func (r repository) missing(ctx context.Context, ref string) error {
	if _, err := r.commit(ctx, "HEAD"); err != nil {
		return errors.New("the repository has no commit yet. Make one:\n  git add . && git commit")
	}
	if _, err := r.commit(ctx, "origin/"+ref); err == nil {
		return fmt.Errorf("this clone has no branch %s of its own. Give the remote's:\n  %s",
			ref, shellquote.Join("--against", "origin/"+ref))
	}
	// With no answer from git, the advice is that for a whole clone with an origin.
	shallow, _ := r.text(ctx, "rev-parse", "--is-shallow-repository")
	remotes, _ := r.text(ctx, "remote")
	fetch := shellquote.Join(fetchCommand(ref, shallow == "true", strings.Fields(remotes))...)
	if shallow == "true" {
		return fmt.Errorf("this clone is shallow, and lacks %s. Fetch it:\n  %s", ref, fetch)
	}
	return fmt.Errorf("this clone has no commit named %s. Check the name with `git branch -a`, or fetch it:\n  %s",
		ref, fetch)
}

var objectName = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

func fetchCommand(ref string, shallow bool, remotes []string) []string {
	command := []string{"git", "fetch"}
	name := ref
	if ancestry := strings.IndexAny(ref, "~^"); ancestry >= 0 {
		name = ref[:ancestry]
	}
	switch {
	case shallow && name != ref:
		command = append(command, "--unshallow")
	case shallow:
		command = append(command, "--depth=1")
	}
	remote, branch, _ := strings.Cut(name, "/")
	switch {
	case name == "HEAD":
		return command
	case slices.Contains(remotes, remote):
		return append(command, remote, "+"+branch+":refs/remotes/"+name)
	case objectName.MatchString(name):
		return append(command, "origin", name)
	}
	return append(command, "origin", name+":"+name)
}

// entry is a file of a commit.
type entry struct {
	object string
	link   bool
}

// files lists those of a commit by their paths. Submodules are none.
func (r repository) files(ctx context.Context, commit string) (map[string]entry, error) {
	listing, err := r.text(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	files := map[string]entry{}
	for line := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			files[path] = entry{object: fields[2], link: fields[0] == "120000"}
		}
	}
	return files, err
}
