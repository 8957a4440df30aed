server_instructions: true
own_tools: [get_time]
tools:
  - {name: find_ferry, description: Finds the next ferry., server_instructions: Ask for the port first.}
  - {name: get_time, description: Tells the time.}
cases:
  - {id: ferry, prompt: Find the next ferry., expect: [find_ferry], tags: [quick]}
  - {id: time, prompt: Tell me the time., expect: [get_time]}
