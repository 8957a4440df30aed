package lint

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

var (
	destructiveName = lazy.Regexp(`(?:^| )(?:delete|remove|drop|destroy|purge|` +
		`erase|wipe|truncate|terminate|revoke|pay|charge|refund)(?: |$)`)
	destructiveText = lazy.Regexp(`^(?:永久)?(?:删除|清空|销毁|支付|转账)`)
	confirmation    = lazy.Regexp(`(?i)confirm|approv|consent|permission|\bask\b|确认|同意`)
	knownName       = lazy.Regexp(`^(?:api key|(?:access|auth|api|bearer|session) token|session id|` +
		`tenant id|current (?:user(?: id)?|date|time)|user id)$`)
)

// risks reports what is better not left to a model.
func (l *linter) risks(d *tool.Definition) {
	words := strings.Join(words.Split(d.Name), " ")
	destructive := destructiveName().MatchString(words) || destructiveText().MatchString(d.Description)
	if destructive && !confirmation().MatchString(d.Description) && !confirmation().Match(d.Parameters) {
		l.add(d, "destructive", "/description", "say that the user must confirm first",
			"the tool seems to do what cannot be undone, and mentions no confirmation")
	}
	eachObject(d, func(all []parameter) {
		for _, p := range all {
			if p.depth == 0 && knownName().MatchString(p.words) {
				l.add(d, "known-parameter", p.path, "if so, fill it in in code and leave it out here",
					"the application may already know %s", p.name)
			}
		}
	})
}
