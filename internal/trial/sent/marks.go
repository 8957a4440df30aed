package sent

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tooltrial/tooltrial/internal/model/recording"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/withhold"
)

// marker puts marks in the place of what would differ at another launch, on another day or on another machine.
// The model gets the values, and recordings and baselines the marks.
type marker struct {
	secrets withhold.Secrets
	places  []place
	clock   clock
	ids     IDs
	// dates is in the order of the marks. values holds the mark of each id and secret, followed by what it stands for.
	dates, values []string
	idCount       int
}

type place struct{ mark, path string }

// places returns this machine's folders, the longest first.
func places() []place {
	folder, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	all := []place{{"⟦folder⟧", folder}, {"⟦home⟧", home}}
	slices.SortStableFunc(all, func(a, b place) int { return len(b.path) - len(a.path) })
	return slices.DeleteFunc(all, func(p place) bool { return len(p.path) <= len("/") })
}

func newMarker(a Arrival, ids IDs, earlier *recording.Sent) *marker {
	m := &marker{secrets: a.secrets(), places: places(), clock: newClock(a.Started, earlier), ids: ids}
	for i, secret := range m.secrets {
		m.values = append(m.values, secretMark(i), secret)
	}
	return m
}

const secretStart = "⟦secret"

func secretMark(index int) string { return secretStart + strconv.Itoa(index+1) + "⟧" }

func dateMark(index int) string { return "⟦date" + strconv.Itoa(index+1) + "⟧" }

// document marks a request in place. The tools come first, so that their marks are the same for every prompt.
func (m *marker) document(body *jsonx.Value) {
	eachText(body.Get("tools"), "", func(key string, v *jsonx.Value) {
		// Calls are checked against the rest of a definition, which must therefore stay as it is.
		if key == "description" {
			v.Text = m.text(key, v.Text)
		} else {
			v.Text = m.withoutSecrets(v.Text)
		}
	})
	eachText(body.Without("tools", "model"), "", func(key string, v *jsonx.Value) { v.Text = m.text(key, v.Text) })
}

// eachText visits each text, with the key of the nearest member that holds it.
func eachText(v *jsonx.Value, key string, visit func(key string, text *jsonx.Value)) {
	if v.Is(jsonx.String) {
		visit(key, v)
	}
	for _, item := range v.List() {
		eachText(item, key, visit)
	}
	for _, member := range v.Fields() {
		eachText(member.Value, member.Key, visit)
	}
}

func (m *marker) text(key, text string) string {
	return m.ids.replace(key, m.known(text), func(id string) string {
		m.idCount++
		mark := "⟦id" + strconv.Itoa(m.idCount) + "⟧"
		m.values = append(m.values, mark, id)
		return mark
	})
}

// known marks all that needs no second launch to be told.
func (m *marker) known(text string) string {
	text = m.withoutSecrets(text)
	for _, p := range m.places {
		text = replaceWhole(text, p.path, p.mark)
	}
	return m.clock.replace(text, func(date string) string {
		m.dates = append(m.dates, date)
		return dateMark(len(m.dates) - 1)
	})
}

func (m *marker) withoutSecrets(text string) string {
	for i, secret := range m.secrets {
		text = strings.ReplaceAll(text, secret, secretMark(i))
	}
	return text
}

// replaceWhole replaces a path wherever it is not a part of a longer name.
func replaceWhole(text, path, mark string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, path)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if endsInWord(before) || startsInWord(after) {
			out.WriteString(path)
		} else {
			out.WriteString(mark)
		}
		text = after
	}
}

func isWordByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}

func endsInWord(text string) bool { return text != "" && isWordByte(text[len(text)-1]) }

func startsInWord(text string) bool { return text != "" && (isWordByte(text[0]) || text[0] == '-') }

// filled returns some JSON of the request with the values in the place of the marks.
func (r *Request) filled(part string) string {
	pairs := slices.Clone(r.launch.marked)
	for _, p := range places() {
		pairs = append(pairs, p.mark, p.path)
	}
	for i, date := range r.Stored.Dates {
		pairs = append(pairs, dateMark(i), date)
	}
	for i := 1; i < len(pairs); i += 2 {
		quoted := jsonx.Quote(pairs[i])
		pairs[i] = quoted[1 : len(quoted)-1]
	}
	return strings.NewReplacer(pairs...).Replace(part)
}
