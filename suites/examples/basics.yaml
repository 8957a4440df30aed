# Short enough for a small model on a laptop. basics.recording.jsonl holds one's answers.
name: basics
tools:
  - name: get_weather
    description: Get the weather in a city.
    parameters: {type: object, properties: {city: {type: string, description: The city's name.}}, required: [city]}
  - name: search_news
    description: Search recent news on a topic.
    parameters: {type: object, properties: {query: {type: string, description: The topic.}}, required: [query]}
  - name: calculate
    description: Calculate an arithmetic expression.
    parameters: {type: object, properties: {expression: {type: string, description: Such as 2 + 3.}}, required: [expression]}
cases:
  - {id: weather, tags: [direct], prompt: "What's the weather in Paris?", expect: [{get_weather: {city: {$contains: Paris}}}]}
  - {id: weather-report, tags: [direct], prompt: "Give me the weather report for Nairobi.", expect: [{get_weather: {city: {$contains: Nairobi}}}]}
  - {id: rain, tags: [near-miss], prompt: "Is it raining in Oslo?", expect: [{get_weather: {city: {$contains: Oslo}}}]}
  - {id: coat, tags: [near-miss], prompt: "Do I need a coat in Toronto today?", expect: [{get_weather: {city: {$contains: Toronto}}}]}
  - {id: weather-zh, tags: [direct], prompt: 北京今天天气怎么样？, expect: [{get_weather: {city: {$oneOf: [{$contains: 北京}, {$contains: Beijing}]}}}]}
  - {id: news, tags: [direct], prompt: "Find news about solar power.", expect: [{search_news: {query: {$contains: solar}}}]}
  - {id: headlines, tags: [near-miss], prompt: "Any headlines on the chess championship?", expect: [{search_news: {query: {$contains: chess}}}]}
  - {id: storm-news, tags: [near-miss], prompt: "Search the news for the storm in Texas.", expect: [{search_news: {query: {$contains: storm}}}]}
  - {id: product, tags: [direct], prompt: "Calculate 1847 * 392.", expect: [{calculate: {expression: {$regex: '1847\s*\*\s*392'}}}]}
  - {id: sum, tags: [direct], prompt: "Calculate 90210 + 4711.", expect: [{calculate: {expression: {$regex: '90210\s*\+\s*4711'}}}]}
  - {id: quotient, tags: [near-miss], prompt: "What is 7308 divided by 36?", expect: [{calculate: {expression: {$regex: '7308\s*/\s*36'}}}]}
  - id: two-cities
    tags: [parallel]
    prompt: What's the weather in Rome and Madrid?
    expect: [{get_weather: {city: {$contains: Rome}}}, {get_weather: {city: {$contains: Madrid}}}]
  - id: weather-and-news
    tags: [parallel]
    prompt: Get the weather in Berlin, and search the news about the marathon.
    expect: [{get_weather: {city: {$contains: Berlin}}}, {search_news: {query: {$contains: marathon}}}]
  - {id: greeting, tags: [no-call], prompt: "Good morning!", expect: []}
  - {id: thanks, tags: [no-call], prompt: "Thanks, that is all.", expect: []}
  - {id: small-talk, tags: [no-call], prompt: "Lovely weather, isn't it?", expect: []}
