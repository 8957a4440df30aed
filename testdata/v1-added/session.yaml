tools:
  - {name: refund, description: Refunds an order., parameters: {type: object, properties: {why: {type: string}}}}
  - {name: get_policy, description: Reads the policy., parameters: {type: object, properties: {}}}
allow: [{kind: extra_lookup, tool: get_policy}]
cases:
  - id: refund
    conversation: chat-1
    logged_by: old
    prompt: Refund my order.
    forbid: [{refund: {why: {$contains: fraud}}}]
    steps:
      - expect: [{refund: {why: {$any: true, $was: The customer asked for it.}}}]
        logged: {calls: [{refund: {why: The customer asked for it.}}]}
        results: {refund: {error: "503"}}
      - {expect: [], logged: The refund failed.}
