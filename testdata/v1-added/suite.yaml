# The answers beside this suite are a script's, and no language model's.
name: kiosk
tools: tools.json
cases:
  - {id: stock-1, prompt: Is item 1 in stock?, expect: [stock], tags: [few]}
  - {id: stock-2, prompt: Is item 2 in stock?, expect: [stock], tags: [rest]}
  - {id: stock-3, prompt: Is item 3 in stock?, expect: [stock], tags: [rest]}
  - {id: stock-4, prompt: Is item 4 in stock?, expect: [stock], tags: [rest]}
  - {id: stock-5, prompt: Is item 5 in stock?, expect: [stock], tags: [rest]}
  - {id: stock-6, prompt: Is item 6 in stock?, expect: [stock], tags: [rest]}
  - {id: stock-7, prompt: Is item 7 in stock?, expect: [stock], tags: [rest]}
  - {id: stock-8, prompt: Is item 8 in stock?, expect: [stock], tags: [rest]}
  - {id: price, prompt: What is the price?, expect: [price], tags: [few]}
