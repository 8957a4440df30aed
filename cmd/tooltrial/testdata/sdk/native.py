"""A streamed, parallel tool loop with the official SDKs of Anthropic and Google. The argument is the base URL."""

import sys

from anthropic import Anthropic
from google import genai
from google.genai import types

root = sys.argv[1].removesuffix("/v1")
name, description = "get_weather", "Get the weather in a city."
schema = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
prompt = "What is the weather in Lima and Quito?"

anthropic = Anthropic(base_url=root, api_key="sk-ant-test-0123456789")
tools = [{"name": name, "description": description, "input_schema": schema}]
messages = [{"role": "user", "content": prompt}]
while True:
    with anthropic.messages.stream(model="mock", max_tokens=500, messages=messages, tools=tools) as stream:
        message = stream.get_final_message()
    calls = [block for block in message.content if block.type == "tool_use"]
    if not calls:
        print("anthropic:", message.content[0].text)
        break
    results = [{"type": "tool_result", "tool_use_id": c.id, "content": "sunny in " + c.input["city"]} for c in calls]
    messages += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]

google = genai.Client(api_key="test-0123456789", http_options={"base_url": root})
declaration = types.FunctionDeclaration(name=name, description=description, parameters_json_schema=schema)
chat = google.chats.create(model="mock", config={"tools": [types.Tool(function_declarations=[declaration])]})
said = prompt
while True:
    chunks = list(chat.send_message_stream(said))
    calls = [call for chunk in chunks for call in chunk.function_calls or []]
    if not calls:
        print("gemini:", "".join(chunk.text or "" for chunk in chunks))
        break
    said = [
        types.Part.from_function_response(name=c.name, response={"output": "sunny in " + c.args["city"]}) for c in calls
    ]
