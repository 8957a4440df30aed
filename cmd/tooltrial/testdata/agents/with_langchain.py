import sys

from langchain.agents import create_agent
from shop import SYSTEM, TOOLS

agent = create_agent("openai:gpt-4.1", TOOLS, system_prompt=SYSTEM)
question = {"messages": [{"role": "user", "content": sys.stdin.read()}]}
for piece, _ in agent.stream(question, stream_mode="messages"):
    print(piece.content, end="")
