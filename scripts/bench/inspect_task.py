"""The benchmark's workload for Inspect AI. Arguments: a file of tools, the cases, the concurrency."""

import json
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import Score, accuracy, scorer
from inspect_ai.solver import solver
from inspect_ai.tool import ToolInfo

with open(sys.argv[1], encoding="utf-8") as file:
    tools = [ToolInfo(name=t["name"], description=t["description"], parameters=t.get("parameters", {})) for t in json.load(file)]


@solver
def ask():
    async def solve(state, generate):
        state.output = await get_model().generate(state.messages, tools=tools)
        return state

    return solve


@scorer(metrics=[accuracy()])
def right_call():
    async def score(state, target):
        calls = [(call.function, call.arguments) for call in state.output.message.tool_calls]
        return Score(value=calls == [("get_weather", {"city": "Paris"})])

    return score


samples = [Sample(input=f"Question {n}: what is the weather in Paris?") for n in range(int(sys.argv[2]))]
task = Task(dataset=samples, solver=ask(), scorer=right_call())
[log] = eval(task, model="openai-api/local/m", max_connections=int(sys.argv[3]), display="none")
sys.exit(0 if log.status == "success" and log.results.scores[0].metrics["accuracy"].value == 1 else str(log.error))
