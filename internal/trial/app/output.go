package app

import (
	"strings"
	"sync"

	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

const (
	keptBytes   = 16 << 10
	quotedLines = 8
	longestLine = 300
)

// tail keeps the end of what a program prints.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, p...)
	if len(t.text) > 2*keptBytes {
		t.text = append(t.text[:0], t.text[len(t.text)-keptBytes:]...)
	}
	return len(p), nil
}

// lastLines also masks what looks like a key, as the program may have read one from a file of its own.
func (t *tail) lastLines(secrets withhold.Secrets) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	text := secrets.Hide(strings.ToValidUTF8(string(t.text), "\uFFFD"))
	var lines []string
	for line := range strings.Lines(withhold.MaskKeys(jsonx.NewString(text), nil).Text) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, phrase.Clip(strings.TrimRight(line, "\r\n"), longestLine))
		}
	}
	return strings.Join(lines[max(len(lines)-quotedLines, 0):], "\n")
}
