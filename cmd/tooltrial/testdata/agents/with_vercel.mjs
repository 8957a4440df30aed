import { writeFileSync } from "node:fs";
import { openai } from "@ai-sdk/openai";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const tools = {
  get_weather: tool({
    description: "Get the current weather in a city.",
    inputSchema: z.object({ city: z.string() }),
    execute: () => "sunny",
  }),
  find_order: tool({
    description: "Find the number of a customer's latest order by their email address.",
    inputSchema: z.object({ email: z.string() }),
    execute: () => "A-17",
  }),
  refund_order: tool({
    description: "Refund an order to the customer's card.",
    inputSchema: z.object({ order: z.string() }),
    execute: ({ order }) => {
      writeFileSync(process.env.REFUND_FILE, order);
      return "refunded";
    },
  }),
};

const result = streamText({
  model: openai("gpt-4.1"),
  system: "You are a shop's assistant. Use your tools.",
  prompt: process.argv[2],
  tools,
  stopWhen: stepCountIs(5),
});
console.log(await result.text);
