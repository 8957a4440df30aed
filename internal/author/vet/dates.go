package vet

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	moment = lazy.Regexp(`^(\d{4})(-(0[1-9]|1[0-2])-(\d\d))(?:([T ])(\d\d:\d\d)\S*)?$`)
	clock  = lazy.Regexp(`^(\d\d?):(\d\d)(?::\d\d\S*)?$`)

	relativeDays = strings.Fields("today tonight tomorrow yesterday now ago next last past coming week weeks weekend " +
		"days month months year monday tuesday wednesday thursday friday saturday sunday morning afternoon evening " +
		"christmas easter")
)

// date judges a date or an instant that the prompt does not spell the same way.
func (p *Prompt) date(v *jsonx.Value) Finding {
	parts := moment().FindStringSubmatch(v.Text)
	year := whole(parts[1])
	fair := parts[2]
	hasYear := p.hasNumber(year)
	if !p.hasDay(time.Month(whole(parts[3])), whole(parts[4]), hasYear) {
		// Which day "tomorrow" is depends on when it is asked.
		if (p.foreign || p.hasWord(relativeDays...)) && !slices.ContainsFunc(p.numbers, isYear) {
			return anyValue()
		}
		return Finding{}
	}
	switch {
	case hasYear && parts[6] == "":
		return Finding{Stated, v}
	case hasYear:
		fair = parts[1] + fair
	case slices.ContainsFunc(p.numbers, isYear):
		return Finding{}
	}
	// The seconds and the offset are the model's to choose.
	if parts[6] != "" && p.time(parts[6]) == Stated {
		fair += parts[5] + parts[6]
	}
	return containing(fair)
}

func whole(digits string) float64 {
	n, _ := strconv.Atoi(digits) // the expressions let only digits through
	return float64(n)
}

func isYear(n float64) bool { return n >= 1900 && n <= 2100 }

// hasDay also accepts the ends of a month or a year that the prompt names as a whole.
func (p *Prompt) hasDay(month time.Month, day float64, hasYear bool) bool {
	name := strings.ToLower(month.String())
	named := p.hasWord(name, name[:3]) || month == time.September && p.hasWord("sept")
	if p.hasNumber(day) && (named || p.foreign || p.hasNumber(float64(month))) {
		return true
	}
	if slices.ContainsFunc(p.numbers, func(n float64) bool { return n <= 31 }) {
		return false
	}
	endsYear := month == time.January && day == 1 || month == time.December && day == 31
	return named && (day == 1 || day >= 28) || hasYear && endsYear
}

// time looks for a time of day, on either clock.
func (p *Prompt) time(text string) Evidence {
	parts := clock().FindStringSubmatch(text)
	hour := whole(parts[1])
	minute := whole(parts[2])
	hasHour := p.hasNumber(hour) || hour > 12 && p.hasNumber(hour-12) ||
		hour == 12 && p.hasWord("noon", "midday") || hour == 0 && p.hasWord("midnight")
	switch {
	case hasHour && (minute == 0 || p.hasNumber(minute)):
		return Stated
	case p.hasWord("half", "quarter") || p.foreign:
		return Implied
	}
	return Absent
}
