package jsonx_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

func FuzzParse(f *testing.F) {
	seeds := []string{
		`{"b":1.0,"a":[-0,1e3,"\u00e9\ud83d\ude00\n",null,true]}`,
		`"\ud800"`, `{"a":1,"a":2}`, `[1,]`, `1e9999`, ` {} x`,
	}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := jsonx.Parse(text)
		if err != nil {
			return
		}
		g := NewWithT(t)
		g.Expect(json.Valid(text)).To(BeTrue())
		again, err := jsonx.Parse(value.Append(nil))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(again.String()).To(Equal(value.String()))
		g.Expect(jsonx.Equal(value, again.Sorted())).To(BeTrue())
	})
}
