package lint

import (
	"github.com/tooltrial/tooltrial/internal/text/lazy"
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
