package lint

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/tool"
)

// The similarity of descriptions from which two tools look alike: in general, and where one's name is part of the other's.
const (
	nearlyEqual = 0.9
	alike       = 0.55
)

// actions maps a verb to the commonest one of like meaning.
var actions = func() map[string]string {
	all := map[string]string{}
	for _, group := range []string{
		"get fetch read retrieve lookup show view query check load search find 查询 获取 查看 读取 查找 搜索 检索",
		"list 列出", "create add new make insert 创建 新建 添加", "update edit modify change patch set 更新 修改 设置",
		"delete remove erase drop 删除 移除", "send post 发送", "run execute exec 执行 运行",
	} {
		verbs := strings.Fields(group)
		for _, verb := range verbs {
			all[verb] = verbs[0]
		}
	}
	return all
}()

// meaning is what a tool does, and to what.
type meaning struct {
	action  string
	objects []string
}

func meaningOf(d *tool.Definition) meaning {
	var m meaning
	for _, word := range lexical.Words(d.Name) {
		if actions[word] != "" && m.action == "" {
			m.action = actions[word]
		} else if !slices.Contains([]string{"info", "information", "data", "details", "detail"}, word) {
			m.objects = append(m.objects, lexical.Terms(word)...)
		}
	}
	// A name in pinyin has no verb that is known here, and its description opens with one.
	if opening := []rune(d.Description); m.action == "" && len(opening) > 2 && lexical.Unspaced(opening[0]) {
		m = meaning{action: actions[string(opening[:2])]}
	}
	slices.Sort(m.objects)
	return m
}

func (m meaning) covers(other meaning) bool {
	return !slices.ContainsFunc(other.objects, func(object string) bool { return !slices.Contains(m.objects, object) })
}

// threshold is the similarity from which two tools of these meanings look alike.
func threshold(a, b meaning) float64 {
	switch {
	case a.action != b.action:
		return math.Inf(1) // listing a thing is not deleting it, however alike the words
	case a.action != "" && len(a.objects) > 0 && slices.Equal(a.objects, b.objects):
		return 0
	case a.action != "" && (a.covers(b) || b.covers(a)):
		return alike
	}
	return nearlyEqual
}

// lookAlikes reports each tool against the earlier one that is most like it.
func (l *linter) lookAlikes() {
	texts, meanings := make([]string, len(l.tools)), make([]meaning, len(l.tools))
	for i, d := range l.tools {
		texts[i], meanings[i] = d.Description, meaningOf(d)
	}
	vectors := lexical.Vectors(texts)
	for i, d := range l.tools {
		var twin *tool.Definition
		best := -1.0
		for j, other := range l.tools[:i] {
			similarity := vectors[i].Similarity(vectors[j])
			same := d.Description == other.Description && d.Description != ""
			if similarity > best && d.Name != other.Name && (same || similarity >= threshold(meanings[i], meanings[j])) && !toldApart(d, other) {
				twin, best = other, similarity
			}
		}
		if twin != nil {
			l.add(d, "look-alike", "/description", "say in each when to use the other, or merge them",
				"it is hard to tell from %s (%q)", twin.Name, lexical.Clip(twin.Description, 80))
		}
	}
}

var identifier = regexp.MustCompile(`[\w-]+`)

// toldApart reports whether one description names the other tool, as advice on when to use which does.
func toldApart(a, b *tool.Definition) bool {
	names := func(d, other *tool.Definition) bool {
		return len(lexical.Words(other.Name)) > 1 && slices.Contains(identifier.FindAllString(d.Description, -1), other.Name)
	}
	return a.Description != b.Description && (names(a, b) || names(b, a))
}
