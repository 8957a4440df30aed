tools: [{name: clock}]
cases:
  - {id: thinking, prompt: Hello., steps: [{expect: []}, {user: Again., expect: []}]}
