cases:
  - id: single
    prompt: What is the weather in Paris?
    expect: [{get_weather: {city: Paris}}]
  - id: parallel
    prompt: Compare the weather in Oslo and Rome.
    expect: [{get_weather: {city: Oslo}}, {get_weather: {city: Rome}}]
  - id: chain
    prompt: Refund the last order of ann@example.com.
    results: {find_order: A-17}
    steps:
      - expect: [{find_order: {email: ann@example.com}}]
      - expect: [{refund_order: {order: A-17}}]
