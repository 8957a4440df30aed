package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/client"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// embeddingsAPI lets the models' client, with its retries and its care of secrets, ask for embeddings.
var embeddingsAPI = &wire.API{Codec: embeddingsCodec{apis.Common.Codec}, Provider: apis.Common.Provider}

type embeddingsCodec struct{ wire.Codec }

func (embeddingsCodec) Post(document []byte) (path string, body []byte) {
	return "embeddings", document
}

func (c embeddingsCodec) ReadReply(_ *wire.Reply, body string) *wire.Failure {
	if gjson.Get(body, "error").Type != gjson.Null {
		return c.ReadError(200, body)
	}
	return nil
}

// embeddingServer is an OpenAI-compatible /embeddings.
type embeddingServer struct {
	model    recording.Embedder
	client   *client.Client
	patience patience
	prices   *runfile.Prices

	requests, tokens, cut atomic.Int64
}

func newEmbeddingServer(model recording.Embedder, config Config) (*embeddingServer, error) {
	e := config.Embedder
	c, err := client.New(client.Config{
		BaseURL: e.BaseURL, Key: e.APIKey, Headers: e.Headers, Handler: e.Handler,
		Timeout: config.Timeout, Retries: config.Retries,
		Pace: cmp.Or(config.Pace, client.NewPace(context.Background(), client.Limits{})),
	})
	if err != nil {
		return nil, fmt.Errorf("the embedder %s: %w", model.Name, err)
	}
	return &embeddingServer{model: model, client: c, prices: e.Prices}, nil
}

type embeddingsRequest struct {
	Model  string   `json:"model"`
	Input  []string `json:"input"`
	Format string   `json:"encoding_format"`
}

func (s *embeddingServer) embed(ctx context.Context, texts []string) ([]vector, error) {
	if failure := s.patience.exhausted(); failure != nil {
		return nil, failure
	}
	body, err := jsonx.Marshal(embeddingsRequest{s.model.ID, texts, "float"})
	if err != nil {
		return nil, err
	}
	var cost func(*client.Answer) float64
	if s.prices != nil {
		cost = func(a *client.Answer) float64 { return s.prices.Cost(runfile.Usage{Prompt: tokensOf(a, body)}) }
	}
	answer, err := s.client.Ask(ctx, embeddingsAPI, body, cost)
	if err != nil {
		return nil, err
	}
	s.requests.Add(int64(1 + answer.Retries))
	if answer.Failure == nil {
		s.tokens.Add(int64(tokensOf(answer, body)))
	}
	vectors, problem := readVectors(answer, len(texts))
	if problem == nil {
		s.patience.note(nil)
		return vectors, nil
	}
	failure := &Failure{string(problem.Class), fmt.Sprintf("the embedder %s: %v", s.model.Name, problem)}
	if !problem.Class.RefusesRequest() {
		s.patience.note(failure)
	}
	return nil, failure
}

// tokensOf guesses from the request's size where the server does not say.
func tokensOf(answer *client.Answer, request []byte) int {
	const bytesPerToken = 4
	return cmp.Or(int(gjson.Get(answer.Body, "usage.prompt_tokens").Int()), len(request)/bytesPerToken)
}

func (s *embeddingServer) use() *runfile.Embedding {
	use := &runfile.Embedding{Model: s.model.Name, Requests: int(s.requests.Load()), Tokens: int(s.tokens.Load())}
	use.Cut = int(s.cut.Load())
	if s.prices != nil {
		use.Cost = new(s.prices.Cost(runfile.Usage{Prompt: use.Tokens}))
	}
	return use
}

func readVectors(answer *client.Answer, count int) ([]vector, *wire.Failure) {
	if answer.Failure != nil {
		return nil, answer.Failure
	}
	items := gjson.Get(answer.Body, "data").Array()
	if len(items) != count {
		return nil, wire.Broken(fmt.Sprintf("the reply holds %d embeddings for %d texts", len(items), count))
	}
	vectors := make([]vector, count)
	for place, item := range items {
		if index := item.Get("index"); index.Type == gjson.Number {
			place = int(index.Int())
		}
		if place < 0 || place >= count || vectors[place] != nil {
			return nil, wire.Broken("the reply does not give each text one index")
		}
		vectors[place] = readVector(item.Get("embedding"))
		if vectors[place] == nil {
			return nil, wire.Broken("an embedding in the reply is all zeros, or no list of numbers")
		}
	}
	return vectors, nil
}

func readVector(list gjson.Result) vector {
	if !list.IsArray() {
		return nil
	}
	var numbers []float64
	for _, item := range list.ForEach {
		if item.Type != gjson.Number {
			return nil
		}
		numbers = append(numbers, item.Num)
	}
	return newVector(numbers)
}
