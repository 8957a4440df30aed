# A starter suite. Try it with no key:
#   tooltrial run suite.yaml --model mock
# Then put your own tools here, inline or as the name of a file, and prompts in your users' words.
system: You are a helpful assistant.
tools:
  - name: get_weather
    description: Get the current weather in a city.
    parameters:
      type: object
      properties:
        city: {type: string, description: The city's name.}
        unit: {type: string, enum: [celsius, fahrenheit], default: celsius, description: The temperature scale.}
      required: [city]
  - name: send_email
    description: Send an e-mail to one recipient.
    parameters:
      type: object
      properties:
        to: {type: string, format: email, description: The recipient's address.}
        body: {type: string, description: The text of the message.}
      required: [to, body]
cases:
  - id: one-call
    prompt: What's the weather in Paris, in fahrenheit?
    expect:
      - get_weather: {city: {$contains: Paris}, unit: fahrenheit}
  - id: free-text
    prompt: Send an e-mail to ops@example.com saying "Back at noon".
    expect:
      - send_email: {to: ops@example.com, body: {$contains: noon}}
  - id: parallel
    prompt: What's the weather in Rome and Oslo?
    expect:
      - get_weather: {city: {$contains: Rome}}
      - get_weather: {city: {$contains: Oslo}}
  - id: no-call
    prompt: Thank you, goodbye!
    expect: []
