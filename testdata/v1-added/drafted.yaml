# The cases tagged model-written are drafts by mock. Read each before you rely on it, then remove the tag.
# Those tagged mock are templates that stand in for the mock, which cannot write.
tools: tools.json
cases:
  - id: price-direct
    tags: [model-written, direct, mock]
    prompt: I need you to price.
    expect: [price]
  - id: price-direct-2
    tags: [model-written, direct, mock]
    prompt: Before lunch, could you price.
    expect: [price]
  - id: stock-direct
    tags: [model-written, direct, mock]
    prompt: I need you to stock.
    expect: [stock]
