package reports

import (
	"github.com/tooltrial/tooltrial/internal/results/gate"
	"github.com/tooltrial/tooltrial/reports/internal/wording"
)

// The statuses of a [Verdict]. Incomplete wins over Failed. Measured is for a run that was held to no gate.
const (
	Passed     = "pass"
	Failed     = "fail"
	Incomplete = "incomplete"
	Measured   = "measured"
)

// Verdict is what a run comes to.
type Verdict struct {
	// Status is [Passed], [Failed], [Incomplete] or [Measured].
	Status string `json:"status"`
	// Reasons holds a sentence for each thing that decided the status.
	Reasons []string `json:"reasons"`
	// Partial is set where trials or shards are missing.
	Partial bool `json:"partial"`
	// GateFailed is set where a floor or a baseline failed, rather than only the rule that every trial must pass.
	GateFailed bool `json:"gate_failed"`
	// Account says which rule held each planned trial, or why none did.
	Account Account `json:"account"`
}

// Account says what a verdict covers.
type Account struct {
	// Planned is the number of trials that the run was to hold. The shares add up to it.
	Planned int `json:"planned"`
	// Held has a share for each rule that held any trial: all_must_pass, floor, baseline and new_case.
	// A trial under both a floor and a baseline counts for the latter.
	Held []Share `json:"held"`
	// NotJudged has a share for each reason: error, missing, refused_count, awaits_merge, no_gate, not_checked and
	// accepted.
	NotJudged []Share `json:"not_judged"`
}

// Share is the number of trials under one rule, or left out for one reason.
type Share struct {
	Name   string `json:"name"`
	Trials int    `json:"trials"`
}

func verdictOf(v wording.Verdict) Verdict {
	return Verdict{
		Status:     v.Status,
		Reasons:    v.Reasons,
		Partial:    v.Partial,
		GateFailed: v.GateFailed,
		Account: Account{
			Planned:   v.Account.Planned,
			Held:      sharesOf(v.Account.Held),
			NotJudged: sharesOf(v.Account.NotJudged),
		},
	}
}

func sharesOf(counted []gate.Share) []Share {
	var shares []Share
	for _, each := range counted {
		shares = append(shares, Share(each))
	}
	return shares
}
