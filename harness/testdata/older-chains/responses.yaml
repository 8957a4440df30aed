tools: [{type: custom, name: sql}, {type: shell}, {name: clock}]
cases:
  - {id: custom, prompt: Count the rows., steps: [{expect: [sql], results: {sql: one}}, {expect: []}]}
  - {id: shell, prompt: List the files., ignore: [shell], steps: [{expect: [clock]}, {expect: []}]}
