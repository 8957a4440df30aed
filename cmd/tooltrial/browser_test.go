package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// chromiumPath is empty where none is installed.
func chromiumPath() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// browser is one tab of a Chromium that can reach no host.
type browser struct {
	Gomega
	tab   context.Context
	close func()
	// troubles gets each error and message of a page, and each request for anything but a report.
	troubles chan string
	visits   int
}

func startBrowser(g Gomega) *browser {
	flags := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromiumPath()), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	limited, giveUp := context.WithTimeout(context.Background(), 5*patience)
	allocator, release := chromedp.NewExecAllocator(limited, flags...)
	tab, closeTab := chromedp.NewContext(allocator)
	b := &browser{Gomega: g, tab: tab, troubles: make(chan string, 100)}
	b.close = func() {
		closeTab()
		release()
		giveUp()
	}
	g.Expect(chromedp.Listen(tab, b.notice)).To(Succeed())
	return b
}

// browserForSpecs starts one that lasts as long as its container, which is skipped where there is none.
func browserForSpecs() *browser {
	if chromiumPath() == "" {
		ginkgo.Skip("no Chromium or Chrome is on the path")
	}
	b := startBrowser(Default)
	ginkgo.DeferCleanup(b.close)
	return b
}

func (b *browser) notice(event any) {
	switch event := event.(type) {
	case *cdpruntime.EventExceptionThrown, *cdpruntime.EventConsoleAPICalled, *cdplog.EventEntryAdded:
		text, _ := json.Marshal(event)
		b.troubles <- string(text)
	case *network.EventRequestWillBeSent:
		address := event.Request.URL
		isReport := strings.HasPrefix(address, "file:") && strings.Contains(address, ".html?")
		if !isReport && !strings.HasPrefix(address, "data:") {
			b.troubles <- address
		}
	}
}

// troublesSoFar takes them all, so that a failure shows them and the next spec starts with none.
func (b *browser) troublesSoFar() []string {
	var all []string
	for len(b.troubles) > 0 {
		all = append(all, <-b.troubles)
	}
	return all
}

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.ExpectWithOffset(1, chromedp.Do(b.tab, actions...)).To(Succeed())
}

// value evaluates an expression, and gives it as text.
func (b *browser) value(expression string) string {
	action := chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise)
	text, err := chromedp.Run(b.tab, action)
	b.ExpectWithOffset(1, err).NotTo(HaveOccurred(), expression)
	return text
}

// open loads a report afresh. A fragment alone would not, so each visit has a query of its own.
func (b *browser) open(path, fragment string) {
	b.visits++
	b.do(chromedp.Navigate(fmt.Sprintf("file://%s?%d#%s", path, b.visits, fragment)))
}

// shown is the first element on show that fits a selector and holds a text.
func shown(selector, text string) string {
	const find = "[...document.querySelectorAll(%s)].find(e => e.checkVisibility() && e.textContent.includes(%s))"
	return fmt.Sprintf(find, jsonx.Quote(selector), jsonx.Quote(text))
}

func (b *browser) soon(expression string) AsyncAssertion {
	current := func() string { return b.value(expression) }
	return b.EventuallyWithOffset(1, current, patience/4, 20*time.Millisecond)
}

// sees waits on the text of what is on show.
func (b *browser) sees(selector string) AsyncAssertion {
	return b.soon(shown(selector, "") + `?.innerText ?? ""`)
}

// click scrolls to an element and clicks where it is, so that anything which covers it gets the click instead.
func (b *browser) click(selector, text string) {
	b.soon("!!"+shown(selector, text)).Should(Equal("true"), selector+" "+text)
	middle := b.value(`(e => {
		e.scrollIntoView({block: "center", inline: "center"});
		const box = e.getClientRects()[0];
		return (box.x + box.width / 2) + " " + (box.y + box.height / 2);
	})(` + shown(selector, text) + ")")
	var x, y float64
	_, err := fmt.Sscan(middle, &x, &y)
	b.Expect(err).NotTo(HaveOccurred())
	b.do(chromedp.MouseClickXY(x, y))
}

// enter reaches an element with Tab alone, and presses Enter.
func (b *browser) enter(selector, text string) {
	b.soon("!!"+shown(selector, text)).Should(Equal("true"), selector+" "+text)
	for presses := 0; b.value("document.activeElement === "+shown(selector, text)) != "true"; presses++ {
		b.Expect(presses).To(BeNumerically("<", 60), "Tab does not reach "+selector+" "+text)
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.pressEnter()
}

// pressEnter sends the key with its character, as a keyboard does. chromedp sends the character later, by when the
// focus may have moved.
func (b *browser) pressEnter() {
	for _, key := range kb.Encode('\r') {
		if key.Type == kb.KeyChar {
			continue
		}
		if key.Type == kb.KeyDown {
			key.Text = kb.Enter
		}
		_, err := chromedp.Call(b.tab, input.DispatchKeyEvent, *key)
		b.Expect(err).NotTo(HaveOccurred())
	}
}
