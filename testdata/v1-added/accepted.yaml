# The answers beside this suite are the mock's, and no language model's.
name: kiosk
tools:
  - {name: price, description: Tells the price of the product.}
  - {name: lookup, description: Gets data.}
accept: {stock-2: No longer sold.}
cases:
  - {id: stock-1, prompt: Is the product in stock?, expect: [lookup]}
  - {id: stock-2, prompt: Is product 2 in stock?, expect: [lookup]}
  - {id: price, prompt: What is the price?, expect: [price]}
