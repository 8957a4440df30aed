cases:
  - {id: stock, prompt: Is the product in stock?, expect: [check_stock]}
