package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"

	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	. "github.com/tooltrial/tooltrial/internal/testkit"
)

var _ = It("shows a sweep in a browser, with no error and no request", func(ctx SpecContext) {
	browser := ""
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			browser = path
		}
	}
	if browser == "" {
		Skip("no Chromium or Chrome is on the path")
	}
	folder := GinkgoT().TempDir()
	const hostile = `cases: [{id: "<img src=x onerror=alert(1)>",
  prompt: "</script><script>throw 1</script>", expect: []}]`
	Expect(tooltrial(folder, "sweep", "example:shop", Write("hostile.yaml", hostile),
		"--model", "mock", "--counts", "5,20", "--report", "r.html")).To(gexec.Exit(0))

	flags := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(browser), chromedp.NoSandbox, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	allocator, release := chromedp.NewExecAllocator(ctx, flags...)
	defer release()
	tab, closeTab := chromedp.NewContext(allocator)
	defer closeTab()
	troubles := make(chan string, 100)
	Expect(chromedp.Listen(tab, func(event any) {
		switch event := event.(type) {
		case *cdpruntime.EventExceptionThrown, *cdpruntime.EventConsoleAPICalled, *cdplog.EventEntryAdded:
			troubles <- string(Must(json.Marshal(event)))
		case *network.EventRequestWillBeSent:
			if !strings.HasSuffix(event.Request.URL, "/r.html") && !strings.HasPrefix(event.Request.URL, "data:") {
				troubles <- event.Request.URL
			}
		}
	})).To(Succeed())
	do := func(actions ...chromedp.Action[chromedp.Void]) { Expect(chromedp.Do(tab, actions...)).To(Succeed()) }
	value := func(expression string) func() string {
		return func() string { return Must(chromedp.Run(tab, chromedp.Evaluate[string]("String("+expression+")"))) }
	}
	rows := value(`document.querySelectorAll("#grid tbody tr").length`)

	do(chromedp.EmulateViewport(390, 800), chromedp.Navigate("file://"+filepath.Join(folder, "r.html")))
	Expect(rows()).To(Equal("37"))
	Expect(value(`document.documentElement.scrollWidth <= 390`)()).To(Equal("true"), "the page fits a phone")
	do(chromedp.SendKeys("#tag", "parallel"))
	Eventually(rows).Should(Equal("4"))
	do(chromedp.Reload(), chromedp.SetValue("#tag", "zh"), chromedp.SendKeys("#find", "search-under-zh"))
	Eventually(rows).Should(Equal("1"))
	do(chromedp.Focus(chromedp.CSS("#grid tbody button")),
		chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.Enter))
	Eventually(value(`document.querySelector("dialog[open]")?.innerText`)).
		Should(And(ContainSubstring("20 tools"), ContainSubstring("台灯"), ContainSubstring("max_price")))
	Expect(troubles).NotTo(Receive())
	value(`console.error("a probe")`)()
	Eventually(troubles).Should(Receive(), "an error would have been noticed")
}, SpecTimeout(2*patience))
