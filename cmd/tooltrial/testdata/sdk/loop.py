"""A streamed, parallel tool loop on both APIs, with the official SDK. The argument is the base URL."""

import json
import sys

from openai import OpenAI

client = OpenAI(base_url=sys.argv[1], api_key="sk-test-0123456789")
function = {
    "name": "get_weather",
    "description": "Get the weather in a city.",
    "strict": True,
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"], "additionalProperties": False},
}
prompt = {"role": "user", "content": "What is the weather in Lima and Quito?"}


def result(arguments):
    return "sunny in " + json.loads(arguments)["city"]


messages = [prompt]
while True:
    with client.chat.completions.stream(model="mock", messages=messages, tools=[{"type": "function", "function": function}]) as stream:
        message = stream.get_final_completion().choices[0].message
    if not message.tool_calls:
        print("chat:", message.content)
        break
    messages += [message] + [{"role": "tool", "tool_call_id": c.id, "content": result(c.function.arguments)} for c in message.tool_calls]

items = [prompt]
while True:
    with client.responses.stream(model="mock", input=items, tools=[{"type": "function", **function}]) as stream:
        response = stream.get_final_response()
    calls = [item for item in response.output if item.type == "function_call"]
    if not calls:
        print("responses:", response.output_text)
        break
    items += response.output + [{"type": "function_call_output", "call_id": c.call_id, "output": result(c.arguments)} for c in calls]
