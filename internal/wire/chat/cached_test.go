package chat_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/tooltrial/tooltrial/internal/wire"
	"github.com/tooltrial/tooltrial/internal/wire/chat"
)

var _ = DescribeTable("llama.cpp's cached tokens are read", func(members string, want int) {
	const choices = `{"choices":[{"finish_reason":"stop","message":{"content":"Hi."}}],`
	var whole, streamed wire.Reply
	Expect(chat.API.ReadReply(&whole, choices+members+"}")).To(Succeed())
	Expect(chat.API.ReadStream(&streamed, events(finish, `{"choices":[],`+members+"}", "[DONE]"))).To(Succeed())
	Expect(whole.Usage.Cached).To(Equal(want))
	Expect(streamed.Usage.Cached).To(Equal(want))
},
	Entry("from the usage", `"usage":{"prompt_tokens":90,"prompt_tokens_details":{"cached_tokens":63}}`, 63),
	Entry("from the timings", `"usage":{"prompt_tokens":90},"timings":{"cache_n":63,"prompt_n":27}`, 63),
	Entry("from timings that come first", `"timings":{"cache_n":63},"usage":{"prompt_tokens":90}`, 63),
	Entry("as no more than the prompt", `"usage":{"prompt_tokens":9},"timings":{"cache_n":63}`, 9),
)
