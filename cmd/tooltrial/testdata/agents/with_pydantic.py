import sys

from pydantic_ai import Agent
from shop import SYSTEM, TOOLS

agent = Agent(sys.argv[1], instructions=SYSTEM, tools=TOOLS)
print(agent.run_sync(sys.stdin.read()).output)
