tools: [{name: a, description: Does a.}]
cases: [{id: one, prompt: Do a., expect: a}]
