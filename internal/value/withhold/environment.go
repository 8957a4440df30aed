package withhold

import (
	"slices"
	"strings"

	"github.com/tooltrial/tooltrial/internal/text/lazy"
)

// providers holds the words by which model providers and gateways name their variables.
var providers = strings.Fields(`
	OPENAI ANTHROPIC CLAUDE GEMINI GENAI GENERATIVE_AI GOOGLE_AI VERTEX VERTEXAI PALM AZURE_AI AZURE_INFERENCE BEDROCK
	OPENROUTER GROQ MISTRAL CODESTRAL COHERE DEEPSEEK XAI GROK TOGETHER TOGETHERAI FIREWORKS CEREBRAS SAMBANOVA
	PERPLEXITY PERPLEXITYAI PPLX DASHSCOPE QWEN MOONSHOT KIMI ZHIPU ZHIPUAI ZAI MINIMAX SILICONFLOW QIANFAN DEEPINFRA
	NEBIUS NOVITA HYPERBOLIC BASETEN ANYSCALE REPLICATE AI21 VOYAGE WATSONX HUGGINGFACE HUGGINGFACEHUB HUGGING_FACE
	OLLAMA VLLM LLAMA LITELLM PORTKEY HELICONE AI_GATEWAY LLM`)

// otherKeys are model keys whose prefix is also that of variables which have nothing to do with models.
var otherKeys = strings.Fields(`
	GOOGLE_API_KEY AZURE_API_KEY CO_API_KEY HF_TOKEN HF_API_KEY NVIDIA_API_KEY NVIDIA_NIM_API_KEY ARK_API_KEY`)

var secretVariable = lazy.Regexp(`(?i)key|token|secret|passw|credential|_(pass|pwd)$`)

// environmentSecrets returns the values of the variables whose names say that they are secret.
// A short value is more likely a setting such as "true".
func environmentSecrets(environment []string) []string {
	var secrets []string
	for _, variable := range environment {
		if name, value, _ := strings.Cut(variable, "="); secretVariable().MatchString(name) && len(value) >= 8 {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// Environment returns what a command of the user's inherits: no variable that holds a model's key, under whatever name.
func Environment(environment, keyVariables []string) []string {
	// A shorter value is a stand-in such as "none", which other variables may hold by chance.
	const shortestKey = 12
	var keys []string
	kept := []string{} // not nil, which would make a command inherit everything
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		named := slices.ContainsFunc(keyVariables, func(key string) bool { return strings.EqualFold(key, name) })
		if !named && !isProviders(name) {
			kept = append(kept, variable)
		} else if len(value) >= shortestKey && (named || secretVariable().MatchString(name)) {
			keys = append(keys, value)
		}
	}
	return slices.DeleteFunc(kept, func(variable string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(variable, key) })
	})
}

// isProviders reports whether a variable is one that a provider's own SDK signs in with.
func isProviders(name string) bool {
	name = strings.ToUpper(name)
	// These two SDKs also take credentials from addresses and from lists of headers.
	if strings.HasPrefix(name, "OPENAI_") || strings.HasPrefix(name, "ANTHROPIC_") || slices.Contains(otherKeys, name) {
		return true
	}
	return secretVariable().MatchString(name) && slices.ContainsFunc(providers, func(provider string) bool {
		return strings.Contains("_"+name+"_", "_"+provider+"_")
	})
}

// Keys returns those values of the variables that are sure to be secrets, by both their names and their looks.
// Unlike a password such as "postgres", they can be masked in any text.
func Keys(environment []string) Secrets {
	keys := slices.DeleteFunc(environmentSecrets(environment), func(value string) bool { return !looksRandom(value) })
	return spellings(keys...)
}

var (
	keyCharacters = lazy.Regexp(`^[^\s/.~][^\s]{11,}$`)
	keyMixture    = lazy.Regexp(`^sk-|\pL.*\d|\d.*\pL|^[^/]{24,}$`)
)

// looksRandom tells a key from a word, a number, a path and an address.
func looksRandom(value string) bool {
	return keyCharacters().MatchString(value) && keyMixture().MatchString(value) && !strings.Contains(value, "://")
}
