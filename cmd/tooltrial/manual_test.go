package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/value/document"
	"github.com/tooltrial/tooltrial/internal/value/match"
	"github.com/tooltrial/tooltrial/mockmodel"
	"github.com/tooltrial/tooltrial/suites"
)

var codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")

var (
	fileHeading = regexp.MustCompile(`^# (\S+\.\w+)\n`)
	exitComment = regexp.MustCompile(`# exits \d`)
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func fileNameOf(language, block string) string {
	if language == "json" && strings.HasPrefix(block, `{"mcpServers"`) {
		return ".mcp.json"
	}
	if name := fileHeading.FindStringSubmatch(block); name != nil && language == "yaml" {
		return name[1]
	}
	return ""
}

func anchorsOf(page string) (anchors []string) {
	for _, title := range heading.FindAllStringSubmatch(Read(page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(title[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func manualPages() []string {
	guides, _ := filepath.Glob(Root("docs", "*.md"))
	reference, _ := filepath.Glob(Root("docs", "reference", "*.md"))
	return slices.Concat(guides, reference, []string{Root("SKILL.md")})
}

// runnable matches the lines of a shell block that are tried.
var runnable = regexp.MustCompile(`^(tooltrial|git|perl) `)

// Each page runs from top to bottom in a clone of its own, where a mock on loopback stands for every model.
// A YAML block that opens with `# NAME` is written to that file. A command exits 0 unless its comment says otherwise.
// npx is [standInServer].
var _ = Describe("the manual", func() {
	pages := manualPages()
	for _, page := range append(pages, Root("README.md")) {
		It("is true in "+filepath.Base(page), func() {
			repository := newClone(nil)
			folder, address := string(repository), Serve(mockmodel.New(nil)).URL
			GinkgoT().Setenv("OPENAI_BASE_URL", address)
			for _, name := range []string{"MODEL", "OLD_MODEL", "WRITER"} {
				GinkgoT().Setenv(name, strings.ToLower(name))
			}
			examples := os.DirFS(Root("suites", "examples"))
			Expect(os.CopyFS(filepath.Join(folder, "suites", "examples"), examples)).To(Succeed())
			repository.commit()
			for _, block := range codeBlock.FindAllStringSubmatch(Read(page), -1) {
				if name := fileNameOf(block[1], block[2]); name != "" {
					Expect(os.WriteFile(filepath.Join(folder, name), []byte(block[2]), 0o600)).To(Succeed())
				}
				for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", "")) {
					line = strings.Replace(line, "go run ./cmd/tooltrial", "tooltrial", 1)
					if block[1] == "sh" && runnable.MatchString(line) {
						code := cmp.Or(strings.TrimPrefix(exitComment.FindString(line), "# exits "), "0")
						session := start(folder, "sh", "-c", line).Wait(patience)
						Expect(session).To(gexec.Exit(Must(strconv.Atoi(code))), line)
					}
				}
			}
			for _, link := range localLink.FindAllStringSubmatch(Read(page), -1) {
				target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
				Expect(target).To(BeAnExistingFile())
				if link[2] != "" {
					Expect(anchorsOf(target)).To(ContainElement(link[2]), target)
				}
			}
		})
	}

	It("and the help name only flags that exist", func() {
		root := rootCommand(terminal{})
		texts := []string{Read(Root("README.md"))}
		for _, page := range pages {
			texts = append(texts, Read(page))
		}
		for _, command := range root.Commands() {
			Expect(command.Example).To(ContainSubstring(command.CommandPath()))
			texts = append(texts, command.Example)
		}
		commandLine := regexp.MustCompile("(?m)^ *tooltrial [a-z][^#>\n]*")
		for _, line := range commandLine.FindAllString(strings.Join(texts, "\n"), -1) {
			words := Must(shellquote.Split(strings.TrimSuffix(line, `\`)))
			if command, args, _ := rootCommand(terminal{}).Find(words[1:]); command.HasParent() {
				Expect(command.ParseFlags(args)).To(Succeed(), line)
			}
		}
	})
})

var _ = Describe("the editors' schemas", func() {
	fits := func(name, path string) bool {
		schema := Must(jsonschema.NewCompiler().Compile(Root("schemas", name+".schema.json")))
		text := Must(document.Read(path)).String()
		return schema.Validate(Must(jsonschema.UnmarshalJSON(strings.NewReader(text)))) == nil
	}
	schemaKeys := func(path string) (keys []string) {
		for key := range gjson.Get(Read(Root("schemas", "suite.schema.json")), path).Map() {
			keys = append(keys, key)
		}
		return keys
	}

	It("accept every suite in the repository", func() {
		examples := Must(filepath.Glob(Root("suites", "examples", "*.yaml")))
		for _, path := range append(examples, Root("testdata", "v1", "suite.yaml")) {
			Expect(fits("suite", path)).To(BeTrue(), path)
		}
	})

	It("accept every design in the repository, and the one that tune writes", func() {
		examples := Must(filepath.Glob(Root("suites", "examples", "designs", "*.yaml")))
		for _, path := range append(examples, Root("testdata", "v1-added", "tuned.design.json")) {
			Expect(fits("design", path)).To(BeTrue(), path)
		}
	})

	It("have the loader's matchers, and no key that it lacks", func() {
		Expect(schemaKeys("$defs.matcher.properties")).To(ConsistOf(match.Names()))
		places := map[string]string{
			"properties":            "%s: 1",
			"$defs.case.properties": "cases: [{%s: 1}]",
			"$defs.step.properties": "cases: [{steps: [{%s: 1}]}]",
		}
		for path, text := range places {
			for _, key := range append(schemaKeys(path), "nonsense") {
				_, err := suites.Parse("s.yaml", fmt.Appendf(nil, text, key), nil)
				Expect(strings.Contains(fmt.Sprint(err), "unknown key")).To(Equal(key == "nonsense"), key)
			}
		}
	})

	DescribeTable("agree with the loader on", func(name, text string, good bool) {
		path := Write(name+".yaml", text)
		args := []string{"run", path, "--model", "mock", "--dry-run"}
		if name == "tooltrial" {
			args = []string{"run", "example:shop", "--model", "mock", "--dry-run", "--config", path}
		}
		Expect([]bool{fits(name, path), tooltrial(".", args...).ExitCode() == 0}).To(HaveEach(good))
	},
		Entry("a short suite", "suite",
			`{x-a: 1, tools: {name: t}, require: 0.5, cases: {prompt: a, tags: b, expect: t}}`, true),
		Entry("an unknown matcher", "suite", `cases: [{prompt: a, reply: {$has: b}}]`, false),
		Entry("two calls in one entry", "suite",
			`{tools: [{name: t}, {name: u}], cases: [{prompt: a, expect: [{t: {}, u: {}}]}]}`, false),
		Entry("a floor in percent", "suite", `{require: 90, cases: [{prompt: a, expect: []}]}`, false),
		Entry("a whole model", "tooltrial",
			`models: {m: {model: x, base_url: "http://127.0.0.1/v1", api: chat, api_key_env: K,
  stream: true, params: {a: 1}, prices: {input: 1, cached_input: 0, output: 2}}}`, true),
		Entry("a key in the file", "tooltrial", `models: {m: {api_key: x}}`, false),
		Entry("half a price", "tooltrial", `models: {m: {prices: {input: 1}}}`, false),
		Entry("an unknown API", "tooltrial", `models: {m: {api: messages}}`, false),
	)
})
