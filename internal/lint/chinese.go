package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
	"github.com/tooltrial/tooltrial/internal/text/words"
)

var (
	// chineseFiller matches words that do not say what a tool is for, and would spoil the pairs of characters around.
	chineseFiller = lazy.Regexp(`^(?:查询|获取|查看|读取|查找|搜索|检索)|信息|情况|状况|数据|详情|详细|` +
		`当前|目前|实时|最新|指定|给定|特定|某个|某一|一个|一封|一条|用于|相关|某|的`)
	// chineseArgument matches a phrase for what a tool is given: "of a given city", "by order number".
	chineseArgument = lazy.Regexp(`(?:指定|给定|特定|某)[^的，。]{1,5}的|^(?:根据|通过|按照?|给|向).*?\|`)
	chineseSynonyms = strings.NewReplacer(
		"电子邮件", "邮件", "气象", "天气", "快递", "物流", "产品", "商品", "客户", "用户", "宾馆", "酒店",
		"股票价格", "股价", "地区", "城市", "地点", "城市",
	)
)

func withoutChineseFillers(text string) string { return chineseFiller().ReplaceAllString(text, " ") }

// chineseText is the first sentence of a description in Chinese. Such sentences are short and their words change
// order freely, so that twins share their characters, but few of the pairs by which longer texts are compared.
type chineseText struct {
	action string
	// characters holds those outside the verb and the fillers, and subject those outside the arguments too.
	characters, subject []rune
}

func readChinese(description string) chineseText {
	sentence, _, _ := strings.Cut(description, "。")
	if !strings.ContainsFunc(sentence, words.Unspaced) {
		return chineseText{}
	}
	var text chineseText
	runes := []rune(chineseSynonyms.Replace(sentence))
	marked := string(runes)
	for i := 0; i+2 <= len(runes); i++ {
		if verb := string(runes[i : i+2]); actions[verb] != "" {
			text.action = actions[verb]
			marked = strings.Replace(marked, verb, "|", 1)
			break
		}
	}
	text.characters = distinctCharacters(marked)
	text.subject = distinctCharacters(chineseArgument().ReplaceAllString(marked, ""))
	return text
}

func distinctCharacters(text string) []rune {
	runes := slices.DeleteFunc([]rune(withoutChineseFillers(text)), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(runes)
	return slices.Compact(runes)
}

// similarity is 0 unless two sentences say nearly the same. Sharing an argument, such as a city, is not enough.
func (t chineseText) similarity(other chineseText) float64 {
	const least = 0.7
	share := max(overlap(t.characters, other.characters), overlap(t.subject, other.subject))
	if share < least {
		return 0
	}
	return share
}

// overlap is the share of all the characters that both sets hold.
func overlap(a, b []rune) float64 {
	shared := 0
	for _, r := range a {
		if slices.Contains(b, r) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}
