package mockmodel

import (
	"fmt"
	"io"
	"net/http"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// serveSide counts tokens, by the request's length and in each provider's words. The mock has no other side endpoint.
func serveSide(w http.ResponseWriter, r *http.Request, api *wire.API) *wire.Refusal {
	if !apis.Counts(api) {
		const message = "The mock makes no embeddings, and does not moderate."
		return &wire.Refusal{Status: http.StatusNotFound, Code: "unknown_url", Message: message}
	}
	const bytesPerToken = 4
	size, _ := io.Copy(io.Discard, http.MaxBytesReader(w, r.Body, wire.MaxBody))
	_, _ = fmt.Fprintf(w, `{"input_tokens":%d,"totalTokens":%[1]d}`, size/bytesPerToken)
	return nil
}
