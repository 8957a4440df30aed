import sys

from anthropic import Anthropic, beta_tool
from shop import SYSTEM, TOOLS

runner = Anthropic().beta.messages.tool_runner(
    model="claude-sonnet-4-5",
    max_tokens=4096,
    thinking={"type": "enabled", "budget_tokens": 1024},
    betas=["interleaved-thinking-2025-05-14"],
    system=SYSTEM,
    tools=[beta_tool(t) for t in TOOLS],
    messages=[{"role": "user", "content": sys.stdin.read()}],
)
print(runner.until_done().content)
