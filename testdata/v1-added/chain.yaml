tools: tools.json
system: {file: long.md}
cases:
  - id: chain
    prompt: Is it in stock?
    steps: [{expect: [stock]}, {expect: []}]
