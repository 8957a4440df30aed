# Format version 1, frozen with its run file and recording. The answers are the mock's.
version: 1
name: frozen
system: You are a shop assistant.
require: {pass: 0.5, tags: {parallel: {parallel: 1}}}
distractors: [builtin]
tools:
  - name: check_stock
    description: Check whether a product is in stock.
    parameters: &product
      type: object
      properties: {product_id: {type: string, description: "Such as P-1."}, quantity: {type: integer, default: 1}}
      required: [product_id]
  - {name: place_order, description: Place an order for a product., parameters: *product}
cases:
  - {id: one, prompt: "Is P-7 in stock?", expect: [{check_stock: {product_id: {$regex: '^P-7$'}, quantity: 1}}]}
  - {id: fails, prompt: "Has P-7 sold out?", expect_any: [[check_stock]], exclude: [place_order]}
  - id: parallel
    tags: [parallel]
    prompt: Are P-1 and P-2 in stock?
    expect: [{check_stock: {product_id: P-1}}, {check_stock: {product_id: P-2}}]
  - {id: none, messages: [{role: user, content: 你好}], expect: [], forbid: [place_order]}
  - id: chain
    prompt: Is P-7 in stock?
    steps:
      - expect: [check_stock]
        results: {check_stock: [{when: {product_id: P-7}, result: {stock: 3}}, {when: {}, error: sold out}]}
      - {expect: [], reply: {$contains: "3"}}
      - {user: Place an order for P-7., expect: [place_order], tool_choice: required}
  - id: output
    prompt: I give it 4 stars.
    response_schema: {type: object, properties: {stars: {type: integer}}, required: [stars]}
    output: {stars: 4}
