package recording

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltrial/tooltrial/internal/text/stable"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire"
)

// Question is a request as a recording knows it.
type Question struct {
	// Model is the name as the user gave it. Draw tells repeats of one request apart.
	Model, Case string
	Draw        int
	API         *wire.API
	// Outline is the request with a ref in place of each of Tools.
	Outline []byte
	Tools   [][]byte
	// SharesTexts has each long text of the request stored once, apart from it.
	SharesTexts bool
}

// Key is what the question's exchange is found by.
func (q *Question) Key() string {
	digest := sha256.New()
	fmt.Fprintf(digest, "%d\n%s\n%s\n%d\n%s\n", version, jsonx.Quote(q.Model), jsonx.Quote(q.Case), q.Draw, q.API.Name)
	digest.Write(q.Outline)
	return hex.EncodeToString(digest.Sum(nil)[:12])
}

// Ref is the short name under which a definition is stored.
func Ref(definition []byte) string { return stable.Hash(string(definition))[:12] }

// Canonical makes a question of any client's request, whatever its spacing and the order of its top-level members.
func Canonical(api *wire.API, body []byte) (*Question, error) {
	request, err := jsonx.ParseLoose(body)
	if err != nil {
		return nil, err
	}
	q := &Question{API: api, Model: request.Get("model").Str()}
	tools := request.Get("tools").List()
	for i, t := range tools {
		q.Tools = append(q.Tools, t.Append(nil))
		tools[i] = jsonx.NewString(Ref(q.Tools[i]))
	}
	slices.SortFunc(request.Members, func(a, b jsonx.Member) int { return strings.Compare(a.Key, b.Key) })
	q.Outline = request.Append(nil)
	return q, nil
}

func refsIn(outline []byte) []string {
	var refs []string
	for _, ref := range gjson.GetBytes(outline, "tools").Array() {
		refs = append(refs, ref.Str)
	}
	return refs
}
