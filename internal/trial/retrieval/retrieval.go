// Package retrieval finds the tools that a query needs among many: by words, by embeddings, by both, or by asking the
// user's own search. It reads definitions and queries, and nothing else of a suite.
package retrieval

import (
	"context"
	"net/http"
	"time"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// The built-in retrievers.
const (
	BM25       = "bm25"
	Embeddings = "embeddings"
	Hybrid     = "hybrid"
)

// Retriever searches a catalog. It is safe for concurrent use, and keeps what it works out for each definition, so
// catalogs should share their pointers.
type Retriever interface {
	// Rank returns tools of the catalog, best first: at least the best top where that many match, and as many more
	// as it knows, for the rank of a miss.
	Rank(ctx context.Context, query string, catalog []*tool.Definition, top int) ([]*tool.Definition, error)
}

// Failure is the error of one search, whose trial is an error. Any other error stops the run.
type Failure struct{ Kind, Message string }

func (f *Failure) Error() string { return f.Message }

// Config says where the retrievers are that are not in this process.
type Config struct {
	Embedder *Embedder
	// Own holds the URL or command of each of the user's retrievers, by its name.
	Own map[string]string
	// Environment is that of the commands, as NAME=VALUE. Nil gives them ours.
	Environment []string
	// Recording, if set, keeps the answers, and spares the embedder those it has. With Replay nothing else is asked.
	Recording *recording.File
	Replay    bool
	// Timeout limits each request. Zero means a minute.
	Timeout time.Duration
	Retries int
	// Pace holds the embedder to a run's limits. Nil sets none.
	Pace *client.Pace
}

// Embedder is a model behind an OpenAI-compatible /embeddings.
type Embedder struct {
	// Name is the user's name for it, by which a recording knows it. ID is sent to the server, and defaults to Name.
	Name, ID        string
	BaseURL, APIKey string
	Headers         map[string]string
	// Handler, if set, is asked in this process, in place of BaseURL.
	Handler http.Handler
	// Prices may be nil.
	Prices *runfile.Prices
}
