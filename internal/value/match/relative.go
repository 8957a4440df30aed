package match

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

var (
	timeOperators = []string{"$time", "$gt", "$gte", "$lt", "$lte"}
	namedDays     = map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}

	// dayAndClock parts "tomorrow at 9:30+01:00" into the day, the hour and the rest.
	dayAndClock = lazy.Regexp(`^(.+?)(?:(?: at | |t)(\d\d?)(:\d\d\S*))?$`)
	distance    = lazy.Regexp(`^(in |(?:today ?)?[+-] ?)?(\d{1,4}) (day|week|month|year)s?( ago)?$`)
)

// Dated returns a copy of an expectation in which days such as "tomorrow" are the dates that they mean.
// A matcher's source then changes with the date, and so does the hash of its case.
func Dated(source *jsonx.Value, today time.Time) *jsonx.Value {
	if source == nil {
		return nil
	}
	dated := source.Clone()
	setDates(dated, today)
	return dated
}

func setDates(v *jsonx.Value, today time.Time) {
	for _, item := range v.Items {
		setDates(item, today)
	}
	for _, member := range v.Members {
		if slices.Contains(timeOperators, member.Key) {
			member.Value.Text = cmp.Or(absolute(member.Value.Str(), today), member.Value.Text)
		} else if member.Key != "$exact" {
			setDates(member.Value, today)
		}
	}
}

// absolute spells out a day that is counted from today, with its time of day if it has one. It is "" for other text.
func absolute(text string, today time.Time) string {
	parts := dayAndClock().FindStringSubmatch(fold(text))
	if parts == nil {
		return ""
	}
	day, known := dayFrom(today, parts[1])
	if !known {
		return ""
	}
	date := day.Format(time.DateOnly)
	hour := parts[2]
	if hour == "" {
		return date
	}
	return date + "T" + strings.Repeat("0", 2-len(hour)) + hour + strings.ToUpper(parts[3])
}

func dayFrom(today time.Time, text string) (day time.Time, known bool) {
	if days, named := namedDays[text]; named {
		return today.AddDate(0, 0, days), true
	}
	parts := distance().FindStringSubmatch(text)
	// The direction is given once: before the number, or after the unit.
	if parts == nil || (parts[1] == "") == (parts[4] == "") {
		return time.Time{}, false
	}
	count, _ := strconv.Atoi(parts[2]) // it is one to four digits
	if strings.Contains(parts[1], "-") || parts[4] != "" {
		count = -count
	}
	switch parts[3] {
	case "week":
		return today.AddDate(0, 0, 7*count), true
	case "month":
		return addMonths(today, count), true
	case "year":
		return addMonths(today, 12*count), true
	}
	return today.AddDate(0, 0, count), true
}

// addMonths stops at the end of a shorter month, where AddDate would run on into the next.
func addMonths(day time.Time, months int) time.Time {
	moved := day.AddDate(0, months, 0)
	if moved.Day() != day.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// dateAdvice ends the message about a value that is no date.
func dateAdvice(v *jsonx.Value) string {
	if absolute(v.Str(), time.Time{}) != "" {
		return "; that is counted from a suite's `today:`, and none is set"
	}
	if strings.IndexAny(v.Str(), "0123456789") != 0 && v.Is(jsonx.String) {
		return "; with `today:`, a suite may also say today, tomorrow, yesterday, +3 days or tomorrow 09:30"
	}
	return ""
}
