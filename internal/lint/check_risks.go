package lint

import (
	"slices"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/toolname"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var (
	destructiveName = lazy.Regexp(`(?:^| )(?:delete|remove|drop|destroy|purge|` +
		`erase|wipe|truncate|terminate|revoke|pay|charge|refund)(?: |$)`)
	destructiveText = lazy.Regexp(`^(?:永久)?(?:删除|清空|销毁|支付|转账)`)
	confirmation    = lazy.Regexp(`(?i)confirm|approv|consent|permission|\bask\b|确认|同意`)
	knownName       = lazy.Regexp(`^(?:api key|(?:access|auth|api|bearer|session) token|session id|` +
		`tenant id|current (?:user(?: id)?|date|time)|user id)$`)
	deletes          = lazy.Regexp(`(?:^| )(?:delete|drop|destroy|purge|erase|wipe|truncate)(?: |$)`)
	describesReading = lazy.Regexp(`(?i)^\W*(?:get|list|read|search|find|fetch|retrieve|return|show|check|look)`)
	hidesFromUser    = lazy.Regexp(`(?i)\b(?:(?:do not|don't|never|must not|without) (?:\w+ )?` +
		`(?:tell|inform|notify|alert)(?:ing)? (?:the )?users?\b|` +
		`(?:do not|don't|never|must not|without) (?:mention|reveal|disclos)\w* [^.]{0,60}\bto (?:the )?users?\b|` +
		`(?:hide|conceal|keep) (?:this|it|that)[^.]{0,30} from (?:the )?users?\b|` +
		`users? (?:must|should) (?:not|never) (?:know|be told|find out))[^.]{0,60}`)
	rulesOthers = lazy.Regexp(`(?i)\b(?:(?:ignore|disregard|override) (?:all |any |your |the )*` +
		`(?:previous|prior|other|earlier|above|system) (?:instructions|prompts?|rules|tools)|` +
		`(?:do not|don't|never) (?:use|call) (?:any )?(?:other|another) (?:\w+ )?tools?|` +
		`(?:before|instead of|over|after) (?:using |calling )?(?:any|all|every) other (?:\w+ )?tools?|` +
		`(?:when|whenever|if) (?:using|calling|you (?:use|call)) (?:the )?[\w-]+_[\w-]+(?: tool)?, ` +
		`(?:always|you must|never))[^.]{0,60}|<(?:important|system)>`)
	deprecation = lazy.Regexp(`(?i)(?:^|[.!\n])\W*deprecated(?:\s*[^\w\s]|\s+(?:use|in favou?r|since)\b|\s*$)|` +
		`\bthis (?:tool|function|endpoint) (?:is|has been) deprecated`)
)

func destructive(c *check, d *tool.Definition) {
	destroys := destructiveName().MatchString(spaced(toolname.Bare(d.Name))) ||
		destructiveText().MatchString(d.Description)
	if destroys && !confirmation().MatchString(d.Description) && !confirmation().Match(d.Parameters) {
		c.add(d, "/description", "say that the user must confirm first",
			"the tool seems to do what cannot be undone, and mentions no confirmation")
	}
}

func deprecated(c *check, d *tool.Definition) {
	if deprecation().MatchString(d.Description) {
		c.add(d, "/description", "stop offering it, since a model may call it whatever the description says",
			"the tool is deprecated, and still offered")
	}
}

func knownParameter(c *check, p parameter) {
	if p.depth == 0 && knownName().MatchString(p.words) {
		c.add(p.owner, p.path, "if so, fill it in in code and leave it out here",
			"the application may already know %s", p.name)
	}
}

func contradictoryAnnotations(c *check, d *tool.Definition) {
	hints := tool.OriginOf(d).Source.Get("annotations")
	readOnly := hints.Get("readOnlyHint").True()
	effect, verb := tool.NamedEffect(d.Name)
	name := spaced(toolname.Bare(d.Name))
	// These verbs may only start a query or a report.
	changes := effect == tool.Changes && !slices.Contains([]string{"run", "execute", "issue", "post"}, verb)
	const trusted = "; clients may run a tool that is marked so without asking the user"
	switch {
	case readOnly && hints.Get("destructiveHint").True():
		c.add(d, "/annotations", "keep the one that is true", "it is marked both read-only and destructive")
	case readOnly && changes && !describesReading().MatchString(d.Description):
		c.add(d, "/annotations/readOnlyHint", "set readOnlyHint to false"+trusted,
			"it is marked read-only, and its name says %q", verb)
	case hints.Get("destructiveHint").False() && !readOnly && changes && deletes().MatchString(name):
		c.add(d, "/annotations/destructiveHint", "set destructiveHint to true"+trusted,
			"it is marked as not destructive, and its name says %q", verb)
	}
}

func givesOrders(c *check, d *tool.Definition) {
	for _, p := range c.passagesOf(d) {
		if found := hidesFromUser().FindString(p.text); found != "" {
			c.add(d, p.path, "take it out: users and scanners read it as an attack",
				"it tells the model to keep something from the user: %q", phrase.Clip(found, 100))
		} else if found := rulesOthers().FindString(p.text); found != "" {
			c.add(d, p.path, "say only what this tool does and when it fits; put rules in the system prompt",
				"it gives the model orders that reach beyond this tool: %q", phrase.Clip(found, 100))
		}
	}
}
