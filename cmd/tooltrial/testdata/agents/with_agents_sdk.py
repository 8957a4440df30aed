import sys

from agents import Agent, Runner, function_tool
from shop import SYSTEM, TOOLS

agent = Agent(name="shop", instructions=SYSTEM, tools=[function_tool(t) for t in TOOLS])
print(Runner.run_sync(agent, sys.argv[1]).final_output)
