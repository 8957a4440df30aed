package main

import (
	"net/http"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/mockmodel"
)

var _ = Describe("a command with a reply in flight", func() {
	var folder string
	var answer chan struct{}
	// begin starts a command, and returns once its first request has arrived.
	begin := func(args ...string) *gexec.Session {
		folder = GinkgoT().TempDir()
		answer = make(chan struct{})
		arrived := make(chan struct{}, 1)
		server := Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			arrived <- struct{}{}
			select {
			case <-answer:
				mockmodel.New(nil).ServeHTTP(w, r)
			case <-r.Context().Done():
			}
		}))
		words := []string{"example:shop", "--model", "m", "--base-url", server.URL,
			"--concurrency", "1", "--record", "r.jsonl"}
		session := start(folder, append(append([]string{"tooltrial"}, args...), words...)...)
		Eventually(arrived, patience).Should(Receive())
		return session
	}

	DescribeTable("keeps it after one Ctrl-C", func(command string) {
		session := begin(command).Interrupt()
		Eventually(session.Err, patience).Should(gbytes.Say("Ctrl-C again"))
		close(answer)
		Expect(session.Wait(patience)).To(gexec.Exit(3))
		Expect(Read(filepath.Join(folder, "r.jsonl"))).To(ContainSubstring(`"type":"exchange"`))
	}, Entry(nil, "run"), Entry(nil, "explain"), Entry(nil, "tune"))

	It("drops it at the second", func() {
		session := begin("run").Interrupt()
		Eventually(session.Err, patience).Should(gbytes.Say("Ctrl-C again"))
		Expect(session.Interrupt().Wait(patience)).To(gexec.Exit(3))
	})

	It("keeps another run from its --out", func() {
		begin("run", "--out", "run.jsonl")
		second := tooltrial(folder, "run", "example:shop", "--model", "mock", "--out", "run.jsonl")
		Expect(second).To(gexec.Exit(2))
		Expect(second.Err).To(gbytes.Say("another run"))
	})
})
