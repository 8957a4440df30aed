package sent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

// clock tells the dates and times that a program has read off the clock from those that its author wrote.
// Only today's can be the clock's, so an edit from one date to another is seen.
type clock struct {
	// days holds the spellings of today, in any time zone.
	days map[string]bool
	// minutes holds each minute since the launch began.
	minutes []time.Time
	// marked holds what a recording took for the clock's, and literal the text that it kept.
	marked  []string
	literal string
}

var dayLayouts = []string{
	"2006-01-02", "2006/01/02", "2006/1/2", "01/02/2006", "1/2/2006", "02/01/2006", "2/1/2006", "02.01.2006",
	"2.1.2006", "02-01-2006", "2006年1月2日", "2006年01月02日",
	"January 2, 2006", "January 02, 2006", "Jan 2, 2006", "Jan 02, 2006", "January 2 2006", "Jan 02 2006",
	"2 January 2006", "02 January 2006", "2 Jan 2006", "02 Jan 2006", "January 2006",
}

const (
	weekday  = `(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?`
	month    = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
	someDay  = `\d{4}[-/年]\d\d?[-/月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|(?:\d\d? )?` + month + ` (?:\d\d?,? )?\d{4}`
	someTime = `(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)?(?:\pZ?[AP]M)?` +
		`(?:Z| ?[A-Z]{2,3}T\b| ?UTC| ?GMT)?(?: ?[+-]\d\d:?\d\d)?(?: \([A-Za-z ]+ Time\))?`
)

var (
	dayPattern  = lazy.Regexp(`\b(?:` + weekday + `,? )?(` + someDay + `)(?:,? \(` + weekday + `\))?`)
	timePattern = lazy.Regexp(`(⟧T|⟧,? (?:at )?|\b)` + someTime)
	// partPattern matches a weekday or a year that stands alone, after words that call it the present one.
	partPattern = lazy.Regexp(`(?i:today is |current (?:day|year)(?: is|:) |this year is )(` + weekday + `|\d{4})\b`)
)

func newClock(started time.Time, earlier *recording.Sent) clock {
	c := clock{days: map[string]bool{}}
	now := time.Now()
	const westmost, eastmost = -12 * time.Hour, 14 * time.Hour
	for _, day := range []time.Time{started.UTC().Add(westmost), now.UTC(), now.UTC().Add(eastmost)} {
		for _, layout := range append(dayLayouts, "Monday", "2006") {
			c.days[day.Format(layout)] = true
		}
	}
	for minute := started.Truncate(time.Minute); !minute.After(now); minute = minute.Add(time.Minute) {
		c.minutes = append(c.minutes, minute)
	}
	if earlier != nil {
		c.marked = earlier.Dates
		var literal strings.Builder
		for _, part := range append(slices.Clip(earlier.Tools), earlier.Request) {
			literal.Write(part)
		}
		c.literal = literal.String() + earlier.System + earlier.Prompt
	}
	return c
}

// owns reports whether a text is the clock's. A date that its author wrote will be today once, so whatever the
// recording took it for stands.
func (c clock) owns(text string, isNow bool) bool {
	return slices.Contains(c.marked, text) || isNow && !strings.Contains(c.literal, text)
}

func (c clock) replace(text string, mark func(date string) string) string {
	text = dayPattern().ReplaceAllStringFunc(text, func(whole string) string {
		if c.owns(whole, c.days[dayPattern().FindStringSubmatch(whole)[1]]) {
			return mark(whole)
		}
		return whole
	})
	text = partPattern().ReplaceAllStringFunc(text, func(whole string) string {
		part := partPattern().FindStringSubmatch(whole)[1]
		if slices.Contains(c.marked, part) || c.days[part] && !strings.Contains(c.literal, whole) {
			return strings.TrimSuffix(whole, part) + mark(part)
		}
		return whole
	})
	return timePattern().ReplaceAllStringFunc(text, func(whole string) string {
		match := timePattern().FindStringSubmatch(whole)
		lead := match[1]
		if written := whole[len(lead):]; c.owns(written, c.isNow(match[2], match[3], lead != "")) {
			return lead + mark(written)
		}
		return whole
	})
}

// isNow takes a time that follows today's date to be of any zone, and one that stands alone to be local or UTC.
func (c clock) isNow(hourText, minuteText string, followsDate bool) bool {
	hour, _ := strconv.Atoi(hourText)
	minute, _ := strconv.Atoi(minuteText)
	return slices.ContainsFunc(c.minutes, func(now time.Time) bool {
		shows := func(t time.Time) bool { return t.Hour()%12 == hour%12 && t.Minute() == minute }
		return shows(now) || shows(now.UTC()) || followsDate && now.Minute()%30 == minute%30
	})
}
