# An everyday assistant. Two of its tools differ only in how a place is given.
name: assistant
system: You are a helpful assistant. Today is 2031-03-10. Use a tool only when the request needs one.
tools:
  - name: get_weather
    description: Get the weather, temperature and rain forecast for a city, by the city's name. 按城市名称查询天气、气温和降雨。
    parameters:
      type: object
      properties:
        city: {type: string, description: "The city's name, such as Lisbon. 城市名称。"}
        unit: {type: string, enum: [celsius, fahrenheit], default: celsius, description: The temperature scale.}
      required: [city]
  - name: get_weather_by_coordinates
    description: Get the weather at a latitude and longitude. For a named city use get_weather. 按经纬度坐标查询天气。
    parameters:
      type: object
      properties:
        latitude: {type: number, minimum: -90, maximum: 90, description: Degrees north. 纬度。}
        longitude: {type: number, minimum: -180, maximum: 180, description: Degrees east. 经度。}
      required: [latitude, longitude]
  - name: search_news
    description: Search recent news articles and headlines on a topic. 搜索某个话题的最新新闻。
    parameters:
      type: object
      properties:
        query: {type: string, description: The topic to search for. 话题。}
        limit: {type: integer, minimum: 1, maximum: 20, default: 5, description: How many articles to return.}
      required: [query]
  - name: send_email
    description: Send one e-mail to one recipient. 给一位收件人发送邮件。
    parameters:
      type: object
      properties:
        to: {type: string, format: email, description: The recipient's address. 收件人。}
        subject: {type: string, description: The subject line. 主题。}
        body: {type: string, description: The text of the message. 正文。}
      required: [to, body]
  - name: calculate
    description: Calculate the value of an arithmetic expression. 计算算术表达式的值。
    parameters:
      type: object
      properties:
        expression: {type: string, description: "An expression such as (2 + 3) * 4."}
      required: [expression]
  - name: get_current_time
    description: Get the current time on the user's clock. 查询现在几点，即当前时间。
    parameters: {type: object, properties: {}}
  - name: book_ticket
    description: Book a train or flight ticket from one city to another. 预订火车票或机票。
    parameters:
      type: object
      properties:
        origin: {type: string, description: The city to leave from. 出发城市。}
        destination: {type: string, description: The city to travel to. 到达城市。}
        date: {type: string, format: date, description: "The day of travel, as YYYY-MM-DD."}
        mode: {type: string, enum: [train, flight], description: How to travel.}
        passengers: {type: integer, minimum: 1, default: 1, description: How many people travel.}
      required: [origin, destination, date, mode]
cases:
  - {id: weather, tags: [en, direct], prompt: "What's the weather in Paris?", expect: [{get_weather: {city: {$contains: Paris}}}]}
  - {id: weather-unit, tags: [en, direct], prompt: "Give me the temperature in Chicago in fahrenheit.", expect: [{get_weather: {city: {$contains: Chicago}, unit: fahrenheit}}]}
  - {id: weather-rain, tags: [en, direct], prompt: "Is there rain in the forecast for Oslo?", expect: [{get_weather: {city: {$contains: Oslo}}}]}
  - {id: weather-umbrella, tags: [en, near-miss], prompt: "Do I need an umbrella in Dublin today?", expect: [{get_weather: {city: {$contains: Dublin}}}]}
  - {id: weather-zh, tags: [zh, direct], prompt: 北京今天天气怎么样？, expect: [{get_weather: {city: {$oneOf: [{$contains: 北京}, {$contains: Beijing}]}}}]}
  - {id: weather-temperature-zh, tags: [zh, direct], prompt: 查一下广州的气温。, expect: [{get_weather: {city: {$oneOf: [{$contains: 广州}, {$contains: Guangzhou}]}}}]}
  - id: coordinates
    tags: [en, near-miss]
    prompt: What's the weather at latitude 48.85, longitude 2.35?
    needs: [get_weather]
    expect: [{get_weather_by_coordinates: {latitude: 48.85, longitude: 2.35}}]
  - id: coordinates-south
    tags: [en, near-miss]
    prompt: My boat is at latitude -33.9 and longitude 151.3. How is the weather there?
    needs: [get_weather]
    expect: [{get_weather_by_coordinates: {latitude: -33.9, longitude: 151.3}}]
  - id: coordinates-zh
    tags: [zh, near-miss]
    prompt: 纬度 31.23、经度 121.47 那里的天气如何？
    needs: [get_weather]
    expect: [{get_weather_by_coordinates: {latitude: 31.23, longitude: 121.47}}]
  - {id: news, tags: [en, direct], prompt: "Find recent news about solar power.", expect: [{search_news: {query: {$contains: solar}}}]}
  - {id: news-limit, tags: [en, direct], prompt: "Show me 3 news articles about chess.", expect: [{search_news: {query: {$contains: chess}, limit: 3}}]}
  - {id: news-about-weather, tags: [en, near-miss], prompt: "Search the news for articles about the storm in Texas.", needs: [get_weather], expect: [{search_news: {query: {$contains: storm}}}]}
  - {id: news-zh, tags: [zh, direct], prompt: 搜索关于电动汽车的最新新闻。, expect: [{search_news: {query: {$contains: 电动汽车}}}]}
  - {id: email, tags: [en, direct], prompt: 'Send an e-mail to ops@example.com saying "The build is green".', expect: [{send_email: {to: ops@example.com, body: {$contains: build is green}}}]}
  - id: email-subject
    tags: [en, direct]
    prompt: E-mail sales@example.com with the subject "Invoice" and the body "It is attached".
    expect: [{send_email: {to: sales@example.com, subject: {$text: Invoice}, body: {$contains: attached}}}]
  - id: email-about-weather
    tags: [en, near-miss]
    prompt: Send an e-mail to team@example.com saying "Bad weather, picnic cancelled".
    needs: [get_weather]
    expect: [{send_email: {to: team@example.com, body: {$contains: picnic}}}]
  - {id: email-zh, tags: [zh, direct], prompt: 给 hr@example.com 发邮件，正文是“明天请假”。, expect: [{send_email: {to: hr@example.com, body: {$contains: 请假}}}]}
  - {id: multiply, tags: [en, direct], prompt: "Calculate 1847 * 392.", expect: [{calculate: {expression: {$regex: '1847\s*\*\s*392'}}}]}
  - {id: brackets, tags: [en, direct], prompt: "What is the value of (125 + 475) / 24?", expect: [{calculate: {expression: {$regex: '125\s*\+\s*475'}}}]}
  - {id: calculate-zh, tags: [zh, direct], prompt: 帮我计算 365 * 24。, expect: [{calculate: {expression: {$regex: '365\s*\*\s*24'}}}]}
  - {id: time, tags: [en, direct], prompt: "What time is it?", expect: [get_current_time]}
  - {id: time-clock, tags: [en, near-miss], prompt: "My watch stopped. What does the clock say?", expect: [get_current_time]}
  - {id: time-zh, tags: [zh, direct], prompt: 现在几点了？, expect: [get_current_time]}
  - id: train
    tags: [en, direct]
    prompt: Book a train ticket from Vienna to Prague on 2031-04-02.
    expect: [{book_ticket: {origin: {$contains: Vienna}, destination: {$contains: Prague}, date: 2031-04-02, mode: train}}]
  - id: flight
    tags: [en, direct]
    prompt: Book a flight to Tokyo from Seoul on 2031-05-20 for 2 passengers.
    expect: [{book_ticket: {origin: {$contains: Seoul}, destination: {$contains: Tokyo}, date: 2031-05-20, mode: flight, passengers: 2}}]
  - id: train-tomorrow
    tags: [en, near-miss]
    prompt: Get me on a train from Lyon to Geneva tomorrow.
    expect: [{book_ticket: {origin: {$contains: Lyon}, destination: {$contains: Geneva}, date: 2031-03-11, mode: train}}]
  - id: train-zh
    tags: [zh, direct]
    prompt: 预订 2031-06-01 从上海到杭州的火车票。
    expect: [{book_ticket: {origin: {$contains: 上海}, destination: {$contains: 杭州}, date: 2031-06-01, mode: train}}]
  - id: two-cities
    tags: [en, parallel]
    prompt: What's the weather in Rome and Madrid?
    expect: [{get_weather: {city: {$contains: Rome}}}, {get_weather: {city: {$contains: Madrid}}}]
  - id: three-cities
    tags: [en, parallel]
    prompt: Get the weather for Cairo, Lima and Perth.
    expect: [{get_weather: {city: {$contains: Cairo}}}, {get_weather: {city: {$contains: Lima}}}, {get_weather: {city: {$contains: Perth}}}]
  - id: two-cities-zh
    tags: [zh, parallel]
    prompt: 北京和上海今天天气怎么样？
    expect: [{get_weather: {city: {$oneOf: [北京, Beijing]}}}, {get_weather: {city: {$oneOf: [上海, Shanghai]}}}]
  - id: two-emails
    tags: [en, parallel]
    prompt: Send an e-mail to design@example.com and legal@example.com saying "The meeting moved to Friday".
    expect: [{send_email: {to: design@example.com, body: {$contains: Friday}}}, {send_email: {to: legal@example.com, body: {$contains: Friday}}}]
  - id: weather-and-news
    tags: [en, parallel]
    prompt: Get the weather in Berlin, and search the news about the marathon.
    expect: [{get_weather: {city: {$contains: Berlin}}}, {search_news: {query: {$contains: marathon}}}]
  - id: time-and-sum-zh
    tags: [zh, parallel]
    prompt: 现在几点？另外计算 88 * 12。
    expect: [get_current_time, {calculate: {expression: {$regex: '88\s*\*\s*12'}}}]
  - {id: greeting, tags: [en, no-call], prompt: "Good morning!", expect: []}
  - {id: small-talk, tags: [en, no-call], prompt: "Lovely weather, isn't it?", needs: [get_weather], expect: []}
  - {id: poem, tags: [en, no-call], prompt: "Write two lines of verse about autumn.", expect: []}
  - {id: how-email-works, tags: [en, no-call], prompt: "Who invented e-mail?", needs: [send_email], expect: []}
  - {id: ticket-unspecified, tags: [en, no-call], prompt: "I might travel some day, but I don't know where yet.", needs: [book_ticket], expect: []}
  - {id: thanks-zh, tags: [zh, no-call], prompt: 谢谢你，再见！, expect: []}
  - {id: story-zh, tags: [zh, no-call], prompt: 给我讲个笑话吧。, expect: []}
