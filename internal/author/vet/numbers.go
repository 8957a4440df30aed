package vet

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

// units holds, by the words that name a unit, what a number of them is multiplied by to give the usual others.
var units = []struct {
	names   string
	factors []float64
}{
	{"second seconds sec secs s", []float64{1000}},
	{"millisecond milliseconds ms", []float64{0.001}},
	{"minute minutes min mins", []float64{60, 60_000, 1.0 / 60}},
	{"hour hours hr hrs h", []float64{60, 3600, 3_600_000}},
	{"day days", []float64{24, 1440, 86_400}},
	{"week weeks", []float64{7, 168}},
	{"fortnight", []float64{14}},
	{"month months", []float64{30, 31}},
	{"year years", []float64{12, 365}},
	{"percent %", []float64{0.01}},
	{"dollar dollars euro euros pound pounds usd eur $ € £", []float64{100}},
	{"k km kg kilometers kilometres kilos kilograms", []float64{1000}},
	{"kb mb gb kilobytes megabytes gigabytes", []float64{1e3, 1e6, 1e9, 1 << 10, 1 << 20, 1 << 30}},
	{"dozen", []float64{12}},
	{"thousand", []float64{1e3}},
	{"million m", []float64{1e6}},
}

// number looks for a number in digits, in words, or in another unit.
func (p *Prompt) number(literal string) Evidence {
	wanted, _ := strconv.ParseFloat(strings.TrimPrefix(literal, "-"), 64) // one out of range is found nowhere
	// Long ids differ in digits that a float lacks.
	if len(literal) > 15 && !strings.ContainsAny(literal, ".eE") {
		if strings.Contains(strings.ReplaceAll(p.folded, ",", ""), literal) {
			return Stated
		}
		return Absent
	}
	switch {
	case p.hasNumber(wanted):
		return Stated
	// "A ticket", "the latest" and "from the start" give these without a numeral.
	case wanted == 0 || wanted == 1 && (p.foreign || len(p.numbers) == 0 || p.hasWord("a", "an")):
		return Implied
	case p.converts(wanted):
		return Implied
	// Small numbers are often spelt out, and of other languages' words for them only the Chinese are known here.
	case p.foreign && (len(p.numbers) == 0 || wanted <= 100 && !strings.ContainsFunc(p.text, words.Unspaced)):
		return Implied
	}
	return Absent
}

func (p *Prompt) hasNumber(wanted float64) bool {
	return slices.ContainsFunc(p.numbers, func(n float64) bool { return math.Abs(n-wanted) <= 1e-14*wanted })
}

func (p *Prompt) converts(wanted float64) bool {
	named := unitName().FindAllString(p.folded, -1)
	for _, unit := range units {
		if !p.foreign && countOf(named, strings.Fields(unit.names)) == 0 {
			continue
		}
		for _, factor := range unit.factors {
			// "An hour" has no numeral.
			if p.hasNumber(wanted/factor) || wanted == factor && !p.foreign {
				return true
			}
		}
	}
	return false
}

var (
	unitName = lazy.Regexp(`[a-z]+(?:['’][a-z]+)?|[%$€£]`)
	digits   = lazy.Regexp(`\.?\d+(?:[.,' ]\d+)*`)
	chinese  = lazy.Regexp(`[零〇一二两兩三四五六七八九十百千万]+`)
)

// numbersIn returns every number that a folded text can be read to hold. 1,500 is both 1500 and 1.5.
func numbersIn(text string) []float64 {
	var found []float64
	for _, written := range digits().FindAllString(strings.Map(westernDigit, text), -1) {
		readings := strings.FieldsFunc(written, func(r rune) bool { return r == ',' || r == ' ' })
		readings = append(readings,
			strings.NewReplacer(",", "", "'", "", " ", "").Replace(written),
			strings.NewReplacer(".", "", " ", "", ",", ".").Replace(written))
		if strings.Count(written, ".") > 1 {
			readings = append(readings, strings.Split(written, ".")...)
		}
		for _, reading := range readings {
			if n, err := strconv.ParseFloat(reading, 64); err == nil {
				found = append(found, n)
			}
		}
	}
	found = append(found, spelled(words.Split(text))...)
	for _, run := range chinese().FindAllString(text, -1) {
		found = append(found, spelled(strings.Split(run, ""))...)
	}
	return found
}

// westernDigit translates the digits of Arabic, Persian, Devanagari, Bengali and Thai.
func westernDigit(r rune) rune {
	for _, zero := range "٠۰०০๐" {
		if unicode.IsDigit(r) && r >= zero && r <= zero+9 {
			return '0' + r - zero
		}
	}
	return r
}

var numberNames = map[float64]string{
	0: "zero 零 〇", 0.25: "quarter", 0.5: "half", 1: "one first once single 一",
	2: "two second twice both pair couple double 二 两 兩", 3: "three third triple 三", 4: "four fourth 四",
	5: "five fifth 五", 6: "six sixth 六", 7: "seven seventh 七", 8: "eight eighth 八", 9: "nine ninth 九",
	10: "ten tenth 十", 11: "eleven eleventh", 12: "twelve twelfth dozen", 13: "thirteen thirteenth",
	14: "fourteen fourteenth", 15: "fifteen fifteenth", 16: "sixteen sixteenth", 17: "seventeen seventeenth",
	18: "eighteen eighteenth", 19: "nineteen nineteenth", 20: "twenty twentieth", 30: "thirty thirtieth", 40: "forty",
	50: "fifty", 60: "sixty", 70: "seventy", 80: "eighty", 90: "ninety",
	100: "hundred 百", 1e3: "thousand 千", 1e4: "万", 1e6: "million",
}

var numberWords = func() map[string]float64 {
	byWord := map[string]float64{}
	for n, names := range numberNames {
		for name := range strings.FieldsSeq(names) {
			byWord[name] = n
		}
	}
	return byWord
}()

// spelled returns what each word for a number is worth, and what each run of them comes to as it goes.
func spelled(all []string) []float64 {
	var found []float64
	// 1,230 is counted up as thousands = 1000, group = 200, last = 30.
	var thousands, group, last float64
	for _, word := range all {
		n, isNumber := numberWords[word]
		switch {
		case word == "and" || word == "a":
			continue
		case !isNumber:
			thousands = 0
			group = 0
			last = 0
			continue
		case n >= 1000:
			thousands += max(group+last, 1) * n
			group = 0
			last = 0
		case n == 100 || word == "十":
			group += max(last, 1) * n
			last = 0
		default:
			last += n
		}
		found = append(found, n, thousands+group+last)
	}
	return found
}
