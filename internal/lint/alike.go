package lint

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/phrase"
	"github.com/tooltrial/tooltrial/internal/text/words"
	"github.com/tooltrial/tooltrial/internal/value/tool"
)

// actions maps a verb to the first of those with its meaning.
var actions = func() map[string]string {
	all := map[string]string{}
	for _, group := range []string{
		"get fetch read retrieve lookup show view check load 查询 获取 查看 读取 获得 取得 返回 显示",
		"search find query 查找 搜索 检索 搜寻 寻找",
		"list 列出",
		"create add new make insert 创建 新建 添加 新增",
		"update edit modify change patch set 更新 修改 设置 更改 编辑",
		"delete remove erase drop 删除 移除",
		"send post 发送 发出",
		"run execute exec 执行 运行",
		"book reserve 预订 预定 预约",
		"cancel 取消 撤销",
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

// meaning is what a tool does, and to what.
type meaning struct {
	action string
	// objects holds the name's other terms, and described the description's.
	objects, described []string
	padded             bool
	// words is the name, without the prefix of its server.
	words []string
	// opening is the stem of the description's first word.
	opening []string
	chinese chineseText
}

func meaningOf(d *tool.Definition) meaning {
	_, name, prefixed := strings.Cut(d.Name, "__")
	if !prefixed {
		name = d.Name
	}
	firstWord, _, _ := strings.Cut(d.Description, " ")
	m := meaning{
		described: words.Terms(d.Description),
		words:     words.Split(name),
		opening:   words.Terms(firstWord),
		chinese:   readChinese(d.Description),
	}
	for _, word := range m.words {
		switch {
		case actions[word] != "" && m.action == "":
			m.action = actions[word]
		case slices.Contains(fillers, word):
			m.padded = true
		default:
			m.objects = append(m.objects, words.Terms(word)...)
		}
	}
	// A name in pinyin has no verb that is known here, but its description has.
	m.action = cmp.Or(m.action, m.chinese.action)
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

// qualifiers change what a tool does, where another word before a name only says whose tool it is.
var qualifiers = strings.Fields("batch bulk multi force double right long undo re un auto sub quick")

// isPrefixed reports whether a name is the other's with an owner before it, as browser_click is to click.
func (m meaning) isPrefixed(other meaning) bool {
	if len(m.words) < 2 || !slices.Equal(m.words[1:], other.words) {
		return false
	}
	prefix := m.words[0]
	isVerb := actions[prefix] != "" || slices.Equal(words.Terms(prefix), m.opening)
	return !isVerb && !slices.Contains(qualifiers, prefix)
}

// prefixThreshold asks for some likeness of the descriptions only where the prefix is what one of them is about.
func (m meaning) prefixThreshold(other meaning) float64 {
	switch {
	case !m.isPrefixed(other):
		return math.Inf(1)
	case m.hasOwnSubject(other):
		return 0.3
	}
	return 0
}

// threshold is the similarity of descriptions from which two tools of these meanings look alike.
func threshold(a, b meaning) float64 {
	sameName := a.action == b.action && len(a.objects) > 0 && slices.Equal(a.objects, b.objects)
	opposed := a.action != b.action && a.action != "" && b.action != "" && (!a.reads() || !b.reads())
	switch {
	case opposed || a.hasOwnSubject(b) && b.hasOwnSubject(a):
		return math.Inf(1) // listing a thing is not deleting it, however alike the words
	case a.isPrefixed(b) || b.isPrefixed(a):
		return min(a.prefixThreshold(b), b.prefixThreshold(a))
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
	var texts []string
	var meanings []meaning
	for _, d := range l.tools {
		texts = append(texts, withoutChineseFillers(d.Description))
		meanings = append(meanings, meaningOf(d))
	}
	vectors := words.Vectors(texts)
	for i, d := range l.tools {
		var twin *tool.Definition
		best := -1.0
		for j, other := range l.tools[:i] {
			similarity := max(vectors[i].Similarity(vectors[j]), meanings[i].chinese.similarity(meanings[j].chinese))
			if similarity <= best || d.Name == other.Name {
				continue
			}
			same := d.Description == other.Description && d.Description != ""
			if (same || similarity >= threshold(meanings[i], meanings[j])) && !toldApart(d, other) {
				twin = other
				best = similarity
			}
		}
		if twin != nil {
			l.add(d, "look-alike", "/description", "say in each when to use the other, or merge them",
				"it is hard to tell from %s (%q)", twin.Name, phrase.Clip(twin.Description, 80))
		}
	}
}

var identifier = lazy.Regexp(`[\w-]+`)

// toldApart reports whether one description names the other tool, as advice on when to use which does.
func toldApart(a, b *tool.Definition) bool {
	names := func(d, other *tool.Definition) bool {
		mentioned := identifier().FindAllString(d.Description, -1)
		return len(words.Split(other.Name)) > 1 && slices.Contains(mentioned, other.Name)
	}
	return a.Description != b.Description && (names(a, b) || names(b, a))
}
