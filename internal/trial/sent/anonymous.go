package sent

import (
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/value/jsonx"
)

// stopwatch matches the time that a client says a tool took.
var stopwatch = lazy.Regexp(`^((?:Wall|Elapsed) time:? )[\d.]+`)

// Anonymous returns a request without what names the device or the session, and without the ids and timings that a
// client gives its own items. No answer depends on those, and they differ at each launch.
func Anonymous(document string) string {
	body, err := jsonx.ParseLoose([]byte(document))
	if err != nil || !body.Is(jsonx.Object) {
		return document
	}
	body = body.Without(unseenMembers...)
	for _, item := range body.Get("input").List() {
		if item.Get("role") != nil || strings.HasSuffix(item.Get("type").Str(), "_output") {
			item.Members = item.Without("id").Members
		}
		for _, text := range said(item.Get("output")) {
			text.Text = stopwatch().ReplaceAllString(text.Text, "${1}0")
		}
	}
	return body.String()
}
