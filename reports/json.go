package reports

import (
	"bufio"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// json writes the whole summary. The other formats show parts of it.
func (r *Report) json(w *bufio.Writer) error { return jsonx.Print(w, r.summary) }
