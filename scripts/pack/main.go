// Command pack puts a built binary into a wheel and an npm package, which install it and run nothing.
// The same binary always gives the same bytes. scripts/release calls it:
//
//	pack VERSION OS/ARCH BINARY FOLDER
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const summary = "Tests the tool definitions that you give to language models"

// platform is what pip and npm call a system.
type platform struct{ wheelTags, npmOS, npmCPU string }

// The binary is static, so one for Linux serves glibc and musl alike. Go needs macOS 12.
var platforms = map[string]platform{
	"linux/amd64":   {"manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64", "linux", "x64"},
	"linux/arm64":   {"manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64", "linux", "arm64"},
	"darwin/amd64":  {"macosx_12_0_x86_64", "darwin", "x64"},
	"darwin/arm64":  {"macosx_12_0_arm64", "darwin", "arm64"},
	"windows/amd64": {"win_amd64", "win32", "x64"},
	"windows/arm64": {"win_arm64", "win32", "arm64"},
}

// file is one member of a package.
type file struct {
	name string
	mode os.FileMode
	data []byte
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 4 {
		return errors.New("usage: pack VERSION OS/ARCH BINARY FOLDER")
	}
	version, target, path, folder := args[0], args[1], args[2], args[3]
	system, known := platforms[target]
	if !known {
		fmt.Fprintf(os.Stderr, "pack: %s gets no wheel and no npm package\n", target)
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	binary := file{name: filepath.Base(path), mode: 0o755, data: data}
	forPython, forNPM := versions(version)
	return errors.Join(writeWheel(folder, forPython, system, binary), writeNPM(folder, forNPM, system, binary))
}

var (
	numbered = regexp.MustCompile(`^v?(\d+\.\d+\.\d+)(?:-(a|alpha|b|beta|rc)\.?(\d+))?$`)
	notPlain = regexp.MustCompile(`[^a-z0-9]+`)
)

// versions spells a version as each registry demands. One that is no number becomes a label on 0.0.0.
func versions(version string) (forPython, forNPM string) {
	parts := numbered.FindStringSubmatch(version)
	switch {
	case parts == nil:
		label := "build" + notPlain.ReplaceAllString(strings.ToLower(version), "")
		return "0.0.0+" + label, "0.0.0-" + label
	case parts[2] == "":
		return parts[1], parts[1]
	}
	stage := strings.NewReplacer("alpha", "a", "beta", "b").Replace(parts[2])
	return parts[1] + stage + parts[3], parts[1] + "-" + parts[2] + "." + parts[3]
}
