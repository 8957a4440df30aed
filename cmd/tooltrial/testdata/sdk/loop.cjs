// A streamed, parallel tool loop on both APIs, with the official SDK. The argument is the base URL.
const OpenAI = require("openai");

const client = new OpenAI({baseURL: process.argv[2], apiKey: "sk-test-0123456789"});
const definition = {
  name: "get_weather",
  description: "Get the weather in a city.",
  strict: true,
  parameters: {type: "object", properties: {city: {type: "string"}}, required: ["city"], additionalProperties: false},
};
const prompt = {role: "user", content: "What is the weather in Lima and Quito?"};
const result = ({city}) => "sunny in " + city;

async function main() {
  const tools = [{type: "function", function: {...definition, function: result, parse: JSON.parse}}];
  console.log("chat:", await client.chat.completions.runTools({model: "mock", stream: true, messages: [prompt], tools}).finalContent());

  for (const input = [prompt]; ; ) {
    const response = await client.responses.stream({model: "mock", input, tools: [{type: "function", ...definition}]}).finalResponse();
    const calls = response.output.filter(item => item.type === "function_call");
    if (!calls.length) return console.log("responses:", response.output[0].content[0].text);
    input.push(...response.output, ...calls.map(c => ({type: "function_call_output", call_id: c.call_id, output: result(JSON.parse(c.arguments))})));
  }
}
main();
