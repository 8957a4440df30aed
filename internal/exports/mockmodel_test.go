package exports_test

import (
	"net/http"
	"time"

	"github.com/tooltrial/tooltrial/mockmodel"
)

func _() {
	is[func(*mockmodel.Options) http.Handler](mockmodel.New)
	is[func(string, []byte) (*mockmodel.Script, error)](mockmodel.ParseScript)
}

func _(v *mockmodel.Faults) {
	is[*uint64](&v.Seed)
	is[*time.Duration](&v.Latency)
	is[*time.Duration](&v.Jitter)
	is[*float64](&v.RateLimit)
	is[*float64](&v.ServerError)
	is[*float64](&v.Cut)
	is[*float64](&v.WrongCall)
	_ = mockmodel.Faults{
		Seed: v.Seed, Latency: v.Latency, Jitter: v.Jitter, RateLimit: v.RateLimit, ServerError: v.ServerError,
		Cut: v.Cut, WrongCall: v.WrongCall,
	}
	_ = map[mockmodel.Faults]bool{}
}

func _(v *mockmodel.Options) {
	is[**mockmodel.Script](&v.Script)
	is[*int](&v.MaxTools)
	is[*mockmodel.Faults](&v.Faults)
	_ = mockmodel.Options{Script: v.Script, MaxTools: v.MaxTools, Faults: v.Faults}
	_ = map[mockmodel.Options]bool{}
}

var _ mockmodel.Script
