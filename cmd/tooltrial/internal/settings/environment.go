package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"github.com/tooltrial/tooltrial/internal/value/document"
)

const modelVariable = "OPENAI_MODEL"

// nearest returns the path of a file in the working directory or the closest one above it, or "".
func nearest(name string) string {
	folder, _ := os.Getwd()
	for path := name; folder != ""; path = filepath.Join("..", path) {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && !info.IsDir() {
			return path
		}
		if filepath.Dir(folder) == folder {
			break
		}
		folder = filepath.Dir(folder)
	}
	return ""
}

// environment is the process's variables over those of a .env file, which is read when first needed.
type environment struct {
	path   string
	values map[string]string
	err    error
}

// setting is a value and where it came from.
type setting struct {
	value, from string
	inFile      bool
}

func (e *environment) get(name string) setting {
	if value := strings.TrimSpace(os.Getenv(name)); value != "" {
		return setting{value: value, from: name + " in the environment"}
	}
	return e.fromFile(name)
}

func (e *environment) fromFile(name string) setting {
	if e.path != "" && e.values == nil && e.err == nil {
		e.values, e.err = readEnv(e.path)
	}
	value := e.values[name]
	return setting{value: strings.TrimSpace(value), from: name + " in " + e.path, inFile: value != ""}
}

const maxEnvBytes = 1 << 20

func readEnv(path string) (map[string]string, error) {
	text, err := document.ReadText(path, maxEnvBytes)
	if err != nil {
		return nil, err
	}
	values, err := godotenv.UnmarshalBytes(text)
	if err == nil {
		return values, nil
	}
	// The library's message quotes the rest of the file, keys and all.
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		if _, err := godotenv.Unmarshal(line); err != nil {
			break
		}
	}
	return nil, fmt.Errorf("%s:%d: the line is not NAME=value, or a quote is left open", path, number)
}
