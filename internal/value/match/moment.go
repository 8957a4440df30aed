package match

import (
	"cmp"
	"strings"
	"time"

	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// moment is a date or a time as it was written.
type moment struct {
	time.Time
	dateOnly, zoned bool
}

var layouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

func parseMoment(v *jsonx.Value) (moment, bool) {
	text := strings.Replace(strings.ToUpper(v.Str()), " ", "T", 1)
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return moment{t, layout == time.DateOnly, strings.Contains(layout, "Z")}, true
		}
	}
	return moment{}, false
}

// compareTo orders a value against a bound: by the day written if the bound is
// a date. A time without a zone names no instant, so it compares only with its like.
func (m moment) compareTo(bound moment) (sign int, comparable bool) {
	if bound.dateOnly {
		return cmp.Compare(m.Format(time.DateOnly), bound.Format(time.DateOnly)), true
	}
	return m.Compare(bound.Time), !m.dateOnly && m.zoned == bound.zoned
}

func timeTest(want string, bound moment, accept func(sign int) bool) test {
	return test{want: want, holds: func(s *subject) bool {
		got, isTime := parseMoment(s.value)
		sign, comparable := got.compareTo(bound)
		return isTime && comparable && accept(sign)
	}}
}
