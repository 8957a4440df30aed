# Every part of a suite that reaches a request.
system: You are a travel desk.
tools:
  - name: get_weather
    description: Current weather in a city.
    parameters: {type: object, properties: {city: {type: string}, days: {type: integer, maximum: 1.0e1}}, required: [city]}
  - {name: get_time, description: Tell the time.}
  - name: book_room
    description: Book a hotel room.
    strict: true
    parameters: {type: object, properties: {hotel: {type: string}}, required: [hotel], additionalProperties: false}
cases:
  - {id: plain, prompt: "北京 weather <now>?", expect: [get_weather]}
  - {id: named, prompt: What time is it?, tool_choice: get_time, expect: [get_time]}
  - {id: required, prompt: What time is it?, tool_choice: required, parallel_tool_calls: false, expect: [get_time]}
  - {id: none, prompt: Hello., tool_choice: none, expect: []}
  - {id: toolless, prompt: Hello., tools: [], system: "", expect: []}
  - id: structured
    prompt: Name a colour.
    response_schema: {name: colour, strict: true, schema: {type: object, properties: {name: {type: string}}, required: [name], additionalProperties: false}}
  - id: history
    messages:
      - role: user
        content: [{type: text, text: Where is this?}, {type: image_url, image_url: {url: "data:image/png;base64,AAAA"}}]
      - {role: assistant, content: Let me see., tool_calls: [{id: c1, function: {name: get_time, arguments: {}}}]}
      - {role: tool, tool_call_id: c1, content: noon}
      - {role: user, content: Thanks.}
    expect: []
  - id: chain
    prompt: What time is it?
    steps:
      - {expect: [get_time], results: {get_time: {time: "12:00"}}}
      - expect: []
      - {user: Book a room at the Ritz hotel., expect: [book_room]}
