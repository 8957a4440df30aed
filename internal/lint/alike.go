package lint

import (
	"math"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/lexical"
	"github.com/tooltrial/tooltrial/internal/tool"
)

// actions maps a verb to the first of those with its meaning.
var actions = func() map[string]string {
	all := map[string]string{}
	for _, group := range []string{
		"get fetch read retrieve lookup show view check load 查询 获取 查看 读取", "search find query 查找 搜索 检索",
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

// fillers are words in a name that do not say what a tool is for.
var fillers = strings.Fields("info information data detail details current latest now v1 v2 v3")

// chineseFillers would otherwise spoil the pairs of characters on both sides of them.
var chineseFillers = lexical.Pattern(`^(?:查询|获取|查看|读取|查找|搜索|检索)|信息|情况|数据|详情|当前|指定|某个|的`)

// meaning is what a tool does, and to what.
type meaning struct {
	action string
	// objects holds the name's other terms, and described the description's.
	objects, described []string
	padded             bool
}

func meaningOf(d *tool.Definition) meaning {
	m := meaning{described: lexical.Terms(d.Description)}
	for _, word := range lexical.Words(d.Name) {
		switch {
		case actions[word] != "" && m.action == "":
			m.action = actions[word]
		case slices.Contains(fillers, word):
			m.padded = true
		default:
			m.objects = append(m.objects, lexical.Terms(word)...)
		}
	}
	// A name in pinyin has no verb that is known here, but its description opens with one.
	if opening := []rune(d.Description); m.action == "" && len(opening) > 2 {
		m.action = actions[string(opening[:2])]
	}
	slices.Sort(m.objects)
	return m
}

// hasOwnSubject reports whether both the name and the description hold a term that the other tool's name lacks.
func (m meaning) hasOwnSubject(other meaning) bool {
	return slices.ContainsFunc(m.objects, func(term string) bool {
		return !slices.Contains(other.objects, term) && slices.Contains(m.described, term)
	})
}

func (m meaning) reads() bool { return m.action == "get" || m.action == "search" }

// threshold is the similarity of descriptions from which two tools of these meanings look alike.
func threshold(a, b meaning) float64 {
	sameName := a.action == b.action && len(a.objects) > 0 && slices.Equal(a.objects, b.objects)
	opposed := a.action != b.action && a.action != "" && b.action != "" && (!a.reads() || !b.reads())
	switch {
	case opposed || a.hasOwnSubject(b) && b.hasOwnSubject(a):
		return math.Inf(1) // listing a thing is not deleting it, however alike the words
	case sameName && !a.padded && !b.padded:
		return 0
	case sameName:
		return 0.25
	case a.hasOwnSubject(b) || b.hasOwnSubject(a):
		return 0.85
	case a.action == b.action && a.action != "":
		return 0.45
	}
	return 0.6
}

// lookAlikes reports each tool against the earlier one that is most like it.
func (l *linter) lookAlikes() {
	texts, meanings := make([]string, len(l.tools)), make([]meaning, len(l.tools))
	for i, d := range l.tools {
		texts[i], meanings[i] = chineseFillers().ReplaceAllString(d.Description, " "), meaningOf(d)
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

var identifier = lexical.Pattern(`[\w-]+`)

// toldApart reports whether one description names the other tool, as advice on when to use which does.
func toldApart(a, b *tool.Definition) bool {
	names := func(d, other *tool.Definition) bool {
		return len(lexical.Words(other.Name)) > 1 && slices.Contains(identifier().FindAllString(d.Description, -1), other.Name)
	}
	return a.Description != b.Description && (names(a, b) || names(b, a))
}
