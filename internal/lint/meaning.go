package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/toolname"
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
	firstWord, _, _ := strings.Cut(d.Description, " ")
	m := meaning{
		described: words.Terms(d.Description),
		words:     words.Split(toolname.Bare(d.Name)),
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
