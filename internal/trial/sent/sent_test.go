package sent_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/harness/runfile"
	"github.com/tooltrial/tooltrial/internal/model/recording"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/trial/sent"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

func TestSent(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sent")
}

func arrival(system, prompt string) sent.Arrival {
	const format = `{"model":"m","messages":[{"role":"system","content":%s},{"role":"user","content":%s}],` +
		`"tools":[{"type":"function","function":{"name":"a","description":%[1]s}}],"user":"u1"}`
	document := fmt.Sprintf(format, jsonx.Quote(system), jsonx.Quote(prompt))
	return sent.Arrival{API: apis.Common, Document: document, Prompt: prompt, Started: time.Now().Add(-time.Minute)}
}

func read(a sent.Arrival, ids sent.IDs, earlier *recording.Sent) *sent.Request {
	return Must(new(sent.Reader).Read(a, ids, earlier))
}

var _ = Describe("a program's request", func() {
	DescribeTable("has a mark for the whole of the clock's reading",
		func(layout string) {
			for _, zone := range []*time.Location{time.UTC, time.FixedZone("IST", 19800),
				time.FixedZone("PST", -28800)} {
				system := read(arrival("It is "+time.Now().In(zone).Format(layout)+".", "Hi"), sent.IDs{},
					nil).Stored.System
				Expect(system).To(MatchRegexp(`^It is ⟦date\d⟧((T|,? |, at | at )⟦date\d⟧)?\.$`))
			}
		},
		Entry(nil, time.DateOnly), Entry(nil, time.RFC3339Nano), Entry(nil, "2006-01-02 15:04:05.000000-07:00"),
		Entry(nil, "Monday, January 2, 2006 at 3:04 PM"), Entry(nil, time.RFC1123), Entry(nil, "1/2/2006, 3:04:05 PM"),
		Entry(nil, "Mon Jan 02 2006 15:04:05 GMT-0700 (India Standard Time)"), Entry(nil, "02.01.2006"),
		Entry(nil, "2006年1月2日"), Entry(nil, "2006-01-02 (Monday)"), Entry(nil, "January 2006"),
	)

	It("keeps other dates and times, and today's in the case's own prompt", func() {
		today := time.Now().Format(time.DateOnly)
		later := time.Now().Add(7 * time.Minute).Format("15:04")
		system := "Since 2020-02-02 10:00, and until " + time.Now().AddDate(0, 0, 3).Format(time.DateOnly) + " or " +
			later
		r := read(arrival(system, "Book "+today), sent.IDs{}, nil)
		Expect(r.Stored.System).To(Equal(system))
		Expect(r.Stored.Dates).To(BeEmpty())
	})

	It("keeps a written date when its day comes, and marks one that was today when it was recorded", func() {
		today := "Sale ends " + time.Now().Format(time.DateOnly)
		Expect(read(arrival(today, "Hi"), sent.IDs{}, &recording.Sent{System: today}).Stored.System).To(Equal(today))
		earlier := &recording.Sent{Sent: runfile.Sent{Dates: []string{"2020-02-02"}}}
		past := arrival("Sale ends 2020-02-02", "Hi")
		Expect(read(past, sent.IDs{}, earlier).Stored.System).
			To(Equal("Sale ends ⟦date2⟧"))
	})

	It("goes out as it came, whatever is marked in it", func() {
		random := rand.New(rand.NewPCG(1, 2))
		parts := []string{time.Now().Format(time.RFC3339), `"q\`, "\n", "<&>", "é😀", "/tmp/", Root(), "id ", " "}
		text := func(fresh string) func(seed uint64) string {
			return func(seed uint64) string {
				var out strings.Builder
				choice := rand.New(rand.NewPCG(seed, 0))
				for range 12 {
					out.WriteString(append(parts, fresh)[choice.IntN(len(parts)+1)])
				}
				return out.String()
			}
		}
		for range 200 {
			seed := random.Uint64()
			prompt := "Hi " + text("")(seed+1)
			first := arrival(text("ab12cd34")(seed), prompt)
			var ids sent.IDs
			ids.Learn(first, arrival(text("ef56ab78")(seed), prompt))
			r := read(first, ids, nil)
			asked := r.Asked(&runfile.Model{Own: true}, r.Stored.System, r.Prompt(prompt, prompt))
			_, body := asked.API.Post(asked.Append(nil))
			Expect(string(body)).To(Equal(first.Document))
		}
	})
})
