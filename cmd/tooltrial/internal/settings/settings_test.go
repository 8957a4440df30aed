package settings_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/cmd/tooltrial/internal/settings"
	. "github.com/tooltrial/tooltrial/internal/testkit"
	"github.com/tooltrial/tooltrial/internal/workspace"
)

func TestSpecs(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "settings")
}

// Resolving opens no connection, so these specs may name the providers' own addresses.
const (
	local     = "http://127.0.0.1:1"
	openAI    = "https://api.openai.com/v1"
	anthropic = "https://api.anthropic.com"
	google    = "https://generativelanguage.googleapis.com"
	allKeys   = "OPENAI_API_KEY=sk-o ANTHROPIC_API_KEY=a GEMINI_API_KEY=g "
)

func resolve(variables, model, address string) (workspace.Model, error) {
	for pair := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(pair, "=")
		GinkgoT().Setenv(name, value)
	}
	found, err := settings.Resolve(settings.Flags{Names: []string{model}, BaseURL: address}, settings.Asking)
	if err != nil {
		return workspace.Model{}, err
	}
	return found.Models[0], nil
}

var _ = BeforeEach(func() {
	GinkgoT().Chdir(GinkgoT().TempDir())
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		for _, prefix := range []string{"OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_"} {
			if strings.HasPrefix(name, prefix) {
				GinkgoT().Setenv(name, "")
			}
		}
	}
})

var _ = DescribeTable("a model's address and key", func(variables, model, given, address, key string) {
	Expect(resolve(variables, model, given)).To(And(HaveField("BaseURL", address), HaveField("APIKey", key)))
},
	Entry("at OpenAI", allKeys, "m", "", openAI, "sk-o"),
	Entry("at Anthropic", allKeys+"OPENAI_BASE_URL="+local, "anthropic:m", "", anthropic, "a"),
	Entry("at Google", allKeys, "gemini:m", "", google, "g"),
	Entry("where Google's first variable wins", allKeys+"GOOGLE_API_KEY=first", "gemini:m", "", google, "first"),
	Entry("at the SDK's own variable", allKeys+"ANTHROPIC_BASE_URL="+local, "anthropic:m", "", local, "a"),
	Entry("at a gateway", allKeys, "gemini:m", local, local, "g"),
	Entry("that is none, though others are set", "OPENAI_API_KEY=sk-o", "anthropic:m", local, local, ""),
	Entry("at a compatible endpoint", allKeys, "m", anthropic+"/v1", anthropic+"/v1", "a"),
	Entry("that was put in OpenAI's variable", "OPENAI_API_KEY=sk-ant-1", "m", anthropic, anthropic, "sk-ant-1"),
	Entry("of a name that only has a colon", allKeys, "qwen3:8b", local, local, "sk-o"),
)

var _ = DescribeTable("a provider never gets another's key", func(variables, model, address, advice string) {
	Expect(resolve(variables, model, address)).Error().To(MatchError(ContainSubstring(advice)))
},
	Entry("by its prefix", "OPENAI_API_KEY=sk-o GEMINI_API_KEY=g", "anthropic:m", "", "ANTHROPIC_API_KEY"),
	Entry("by its address", "OPENAI_API_KEY=sk-o", "m", google, "GEMINI_API_KEY"),
	Entry("by both", "ANTHROPIC_API_KEY=a", "anthropic:m", openAI, "OPENAI_API_KEY"),
)

var _ = It("gives an address from .env only that file's key", func() {
	Expect(os.WriteFile(".env", []byte("ANTHROPIC_BASE_URL="+local), 0o600)).To(Succeed())
	Expect(Must(resolve(allKeys, "anthropic:m", "")).APIKey).To(BeEmpty())
})

var _ = DescribeTable("further headers", func(variables, model, address string, headers map[string]string) {
	Expect(Must(resolve(variables, model, address)).Headers).To(Equal(headers))
},
	Entry("name the account at OpenAI's address", allKeys+"OPENAI_ORG_ID=o OPENAI_PROJECT_ID=p", "m", "",
		map[string]string{"OpenAI-Organization": "o", "OpenAI-Project": "p"}),
	Entry("name it nowhere else", allKeys+"OPENAI_ORG_ID=o OPENAI_PROJECT_ID=p", "m", local, nil),
	Entry("carry Anthropic's token", "ANTHROPIC_AUTH_TOKEN=t", "anthropic:m", "",
		map[string]string{"Authorization": "Bearer t"}),
)
