# The first release recorded former.jsonl from this suite: tune with a scripted writer, and explain at temperature 0.
tools:
  - {name: stock, description: Gets data.}
  - {name: price, description: Tell the price of a product.}
cases:
  - {id: s1, prompt: Is that product on the shelf?, expect: [stock]}
  - {id: s2, prompt: Look on the shelf for the product., expect: [stock]}
  - {id: s3, prompt: Any product left on the shelf?, expect: [stock]}
  - {id: s4, prompt: Has the shelf a product?, expect: [stock]}
  - {id: p1, prompt: What is the price?, expect: [price]}
  - {id: p2, prompt: Tell me the price., expect: [price]}
  - {id: p3, prompt: I need a price., expect: [price]}
  - {id: p4, prompt: And its price?, expect: [price]}
