package traffic

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// yamlBatch is how much YAML is parsed at once, as its tree takes many times the text's size.
const yamlBatch = 4 << 20

var (
	listHeading = regexp.MustCompile(`^(?:http_)?interactions:\s*$`)
	itemOpening = regexp.MustCompile(`^ *- `)
)

// readYAML reads a cassette in batches, each of which ends where an interaction does.
func (s *scan) readYAML(text *bufio.Reader) error {
	var batch, line, opening []byte
	var listing bool
	var linesBefore int32
	for number := int32(1); ; number++ {
		var err error
		line, err = nextLine(text, line)
		switch {
		case errors.Is(err, io.EOF):
			return s.readBatch(batch, linesBefore)
		case errors.Is(err, errLongRecord) || len(batch) > maxRecord:
			at := jsonx.Position{Line: number}
			return document.Problem{File: s.path, Position: at, Message: errLongRecord.Error()}
		case err != nil:
			return err
		case !listing && len(batch)+len(line) > yamlBatch:
			return document.Problem{File: s.path, Message: notTraffic}
		case !listing:
			listing = listHeading.Match(line)
		case opening == nil:
			opening = bytes.Clone(itemOpening.Find(line))
		case len(batch) > yamlBatch && bytes.HasPrefix(line, opening):
			if err := s.readBatch(batch, linesBefore); err != nil {
				return err
			}
			batch = []byte("interactions:\n")
			linesBefore = number - 2 // the heading stands for the line before this one
		}
		batch = append(batch, line...)
	}
}

// nextLine reads a line into buffer, byte for byte: blank lines count in YAML, so jsonl.Lines will not do.
// It returns errLongRecord for one that is too long.
func nextLine(text *bufio.Reader, buffer []byte) ([]byte, error) {
	line := buffer[:0]
	length := 0
	for {
		piece, err := text.ReadSlice('\n')
		length += len(piece)
		if length <= maxRecord {
			line = append(line, piece...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && (length == 0 || !errors.Is(err, io.EOF)):
			return line, err
		case length > maxRecord:
			return line, errLongRecord
		}
		return line, nil
	}
}

func (s *scan) readBatch(batch []byte, linesBefore int32) error {
	if len(bytes.TrimSpace(batch)) == 0 {
		return nil
	}
	root, err := parseYAML(s.path, batch)
	if problem, ok := errors.AsType[document.Problem](err); ok {
		problem.Line += linesBefore
		if !bytes.Contains(batch, []byte("interactions:")) {
			return document.Problem{File: s.path, Message: notTraffic} // it was never meant to be YAML
		}
		return problem
	}
	if err == nil {
		s.record(gjson.Parse(root.String()))
	}
	return err
}

func parseYAML(path string, text []byte) (*jsonx.Value, error) {
	root, err := document.LoadYAML(path, text)
	if err != nil {
		return nil, err
	}
	markBinary(root)
	return document.FromYAML(path, root)
}

// markBinary rewrites each binary scalar as {base64_string: …}, which is how JSON cassettes hold one.
func markBinary(node *yaml.Node) {
	if node.Kind != yaml.ScalarNode || !strings.HasSuffix(node.Tag, "binary") {
		for _, child := range node.Content {
			markBinary(child)
		}
		return
	}
	key := &yaml.Node{Kind: yaml.ScalarNode, Value: "base64_string"}
	value := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.LiteralStyle, Value: node.Value}
	*node = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}, Line: node.Line, Column: node.Column}
}
