package lint

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var (
	item        = `(?:["'‘“` + "`" + `][\w.+-]+["'’”` + "`" + `]|[\w.+-]+)`
	quoted      = `["'‘“` + "`" + `][\w.+-]+["'’”` + "`" + `]`
	examples    = `(?i)e\.g\.|for example|example:|such as|\betc\b|\blike\b|comma[- ]separated|例如|比如|等等`
	choiceIntro = lazy.Regexp(`(?i)(?:one of|either|` +
		`(?:valid|possible|allowed|supported|accepted) (?:values|options|choices)(?: are)?|` +
		`options(?: are|:)|(?:can|must) be):?\s*[(\[]?` +
		item + `(?:\s*[,|/]\s*` + item + `){0,30}(?:\s*[,|/]\s*|,? or )` + item + `\s*(?:[.)\];]|$)`)
	choiceList = lazy.Regexp(`(?:^|: |\(|, )` + quoted + `(?:\s*,\s*` + quoted + `)*,? or ` + quoted + `[.)]?$|` +
		`[:(]\s*\w+(?:(?:, \w+)+,? or | ?\| ?(?:\w+ ?\| ?)*)\w+(?:[.)]|$)|` +
		`(?:可选值?|取值)[为是有]?[:：]?\s*\S+[、，,或/]\S+`)
	choiceName = lazy.Regexp(`(?:^| )(?:type|mode|kind|order|sort|direction|status|state|units?|format|` +
		`level|priority|method|action|size|side|role|visibility)$`)
	choicePair = lazy.Regexp(item + `,? or ` + item + `[.)]?(?:\.|$)|\S或者?\S|` +
		item + `, ` + item + `, ` + item)
	openEnded = lazy.Regexp(examples)
	dateName  = lazy.Regexp(`(?:^| )(?:date|datetime|time|timestamp|deadline|birthday|since|until)$|^date |` +
		`(?:created|updated|due|starts?|ends?|expires?) (?:at|on)$|日期|时间`)
	dateFormat = lazy.Regexp(`(?i)iso[ -]?8601|\biso\b|rfc[ -]?\d|yyyy|hh:mm|\d{4}-\d\d|\d:\d\d|` +
		`unix|epoch|format|natural language|格式|` + examples)
	quantityName = lazy.Regexp(`(?:^| )(?:timeout|duration|delay|interval|ttl|distance|radius|` +
		`weight|altitude|speed|price|cost|amount|latency)$`)
	unitWord = lazy.Regexp(`(?i)\b(?:(?:milli|micro|nano)?sec(?:ond)?s?|ms|minutes?|hours?|days?|` +
		`weeks?|months?|years?|(?:kilo|centi|milli)?(?:met(?:er|re)|gram)s?|km|kg|miles?|` +
		`feet|inch(?:es)?|pounds?|lbs?|pixels?|px|dollars?|cents?|` +
		`euros?|usd|eur|currency|percent|units?|mph)\b|[%$€秒分时天米克元]`)
	unitName = lazy.Regexp(`(?:^| )(?:units?|currency)(?: |$)`)
)

func parameterDescription(c *check, p parameter) {
	if p.description == "" && p.Is(jsonx.Object) && !p.explainsItself() {
		c.add(p.owner, p.path, "say what it means, with an example", "the parameter %s has no description", p.name)
	}
}

func enumInProse(c *check, p parameter) {
	if p.isFreeText() && p.listsChoices() {
		c.add(p.owner, p.path, "list the choices in an enum",
			"%s gives its choices only in prose: %s", p.name, phrase.Clip(p.description, 100))
	}
}

func dateWithoutFormat(c *check, p parameter) {
	isDate := p.isFreeText() && dateName().MatchString(p.words)
	if isDate && !dateFormat().MatchString(p.description) && !p.has("examples") {
		c.add(p.owner, p.path, "set format to date or date-time, and show an example",
			"%s is a date or a time, and nothing says how it is written", p.name)
	}
}

func quantityWithoutUnit(c *check, p parameter) {
	isQuantity := p.is("number", "integer") && quantityName().MatchString(p.words)
	givesUnit := func(other parameter) bool { return unitName().MatchString(other.words) }
	if isQuantity && !unitWord().MatchString(p.description) && !slices.ContainsFunc(p.object, givesUnit) {
		c.add(p.owner, p.path, "name the unit in the description or in the name",
			"%s is a quantity, and nothing gives its unit", p.name)
	}
}

func (p parameter) isFreeText() bool {
	return p.is("string") && !p.has("enum", "const", "pattern", "format", "$ref")
}

func (p parameter) listsChoices() bool {
	listed := choiceIntro().MatchString(p.description) || choiceList().MatchString(p.description) ||
		choiceName().MatchString(p.words) && choicePair().MatchString(p.description)
	return listed && !openEnded().MatchString(p.description)
}

// explainsItself holds for a fixed value, and inside an object for a choice or for a further object,
// whose own fields are checked.
func (p parameter) explainsItself() bool {
	fixed := p.has("const") || len(p.Get("enum").List()) == 1
	structured := p.has("enum", "properties", "$ref") || p.Get("items").First("properties", "$ref") != nil
	return fixed || p.depth > 0 && structured
}

var opposite = map[string]string{
	"on": "off", "enable": "disable", "enabled": "disabled", "include": "exclude", "show": "hide", "visible": "hidden",
	"open": "closed", "public": "private", "ascending": "descending", "asc": "desc", "active": "inactive",
	"lock": "unlock", "locked": "unlocked", "allow": "deny", "start": "stop", "mute": "unmute", "approve": "reject",
}

func opposedBooleans(c *check, d *tool.Definition) {
	for _, object := range c.objectsOf(d) {
		switches := map[string]parameter{}
		for _, p := range object {
			if p.is("boolean") {
				switches[p.words] = p
			}
		}
		for _, p := range switches {
			for _, rival := range rivalsOf(p.words) {
				if other, found := switches[rival]; found {
					c.add(d, other.path, "use one boolean, or an enum",
						"%s and %s can both be true", p.name, other.name)
				}
			}
		}
	}
}

// rivalsOf returns the names that would say the opposite of one, all with spaces between their words.
func rivalsOf(name string) []string {
	rivals := []string{"no " + name, "not " + name}
	fields := strings.Fields(name)
	for i, word := range fields {
		if opposite[word] != "" {
			rival := slices.Clone(fields)
			rival[i] = opposite[word]
			rivals = append(rivals, strings.Join(rival, " "))
		}
	}
	return rivals
}
