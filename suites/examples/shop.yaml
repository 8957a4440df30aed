# A web shop. Three tools take the same product id, so only their descriptions tell them apart.
name: shop
system: You are a shop assistant. Use a tool only when the request needs one.
tools:
  - name: search_products
    description: Search the catalogue to find products by keyword, category and price. 按关键词、类别和价格搜索商品。
    parameters:
      type: object
      properties:
        query: {type: string, description: What to look for. 关键词。}
        category: {type: string, enum: [electronics, clothing, books, kitchen], description: The department.}
        min_price: {type: number, minimum: 0, description: "The lowest price, in dollars. 最低价格。"}
        max_price: {type: number, minimum: 0, description: "The highest price, in dollars. 最高价格。"}
        sort: {type: string, enum: [relevance, cheapest, newest], default: relevance, description: The order of results.}
      required: [query]
  - name: get_product_detail
    description: "Get the details of one product: its price, specifications and reviews. 查看商品详情：价格、规格和评价。"
    parameters:
      type: object
      properties:
        product_id: &product {type: string, pattern: "^P-[0-9]+$", description: "The product's id, such as P-1. 商品编号。"}
      required: [product_id]
  - name: check_inventory
    description: Check whether a product is in stock, and how many units are left. 查询商品的库存，是否有货。
    parameters:
      type: object
      properties:
        product_id: *product
      required: [product_id]
  - name: add_to_cart
    description: Add a product to the shopping cart, without buying it. 把商品加入购物车。
    parameters:
      type: object
      properties:
        product_id: *product
        quantity: &quantity {type: integer, minimum: 1, default: 1, description: How many units. 数量。}
      required: [product_id]
  - name: create_order
    description: Buy a product now by placing an order, once the customer has confirmed it. 确认后下单购买商品。
    parameters:
      type: object
      properties:
        product_id: *product
        quantity: *quantity
        shipping: {type: string, enum: [standard, express], default: standard, description: The speed of delivery.}
      required: [product_id]
cases:
  - {id: search, tags: [en, direct], prompt: "Search for wireless headphones.", expect: [{search_products: {query: {$contains: headphones}}}]}
  - {id: search-category, tags: [en, direct], prompt: "Find a kettle in the kitchen category.", expect: [{search_products: {query: {$contains: kettle}, category: kitchen}}]}
  - {id: search-under, tags: [en, direct], prompt: "Find running shoes under 80 dollars.", expect: [{search_products: {query: {$contains: shoes}, max_price: 80}}]}
  - {id: search-between, tags: [en, direct], prompt: "Search for monitors between 150 and 300 dollars.", expect: [{search_products: {query: {$contains: monitor}, min_price: 150, max_price: 300}}]}
  - {id: search-sorted, tags: [en, direct], prompt: "Search for backpacks, cheapest first.", expect: [{search_products: {query: {$contains: backpack}, sort: cheapest}}]}
  - {id: search-implied, tags: [en, near-miss], prompt: "Do you sell umbrellas?", needs: [check_inventory], expect: [{search_products: {query: {$contains: umbrella}}}]}
  - {id: search-zh, tags: [zh, direct], prompt: 搜索机械键盘。, expect: [{search_products: {query: {$contains: 键盘}}}]}
  - {id: search-under-zh, tags: [zh, direct], prompt: 搜索最高价格 200 的台灯。, expect: [{search_products: {query: {$contains: 台灯}, max_price: 200}}]}
  - {id: detail, tags: [en, direct], prompt: "Show me the details of P-7.", expect: [{get_product_detail: {product_id: P-7}}]}
  - {id: detail-specifications, tags: [en, direct], prompt: "What are the specifications of P-310?", expect: [{get_product_detail: {product_id: P-310}}]}
  - {id: detail-reviews, tags: [en, near-miss], prompt: "Before I buy P-52, what do its reviews say?", needs: [create_order], expect: [{get_product_detail: {product_id: P-52}}]}
  - {id: detail-price, tags: [en, near-miss], prompt: "What is the price of P-18?", needs: [search_products], expect: [{get_product_detail: {product_id: P-18}}]}
  - {id: detail-or-search, tags: [en, near-miss], prompt: "Tell me about the product P-7.", expect_any: [[get_product_detail], [search_products]]}
  - {id: detail-zh, tags: [zh, direct], prompt: 我想看 P-88 的详情。, expect: [{get_product_detail: {product_id: P-88}}]}
  - {id: stock, tags: [en, direct], prompt: "Is P-7 in stock?", expect: [{check_inventory: {product_id: P-7}}]}
  - {id: stock-units, tags: [en, direct], prompt: "How many units of P-204 are left?", expect: [{check_inventory: {product_id: P-204}}]}
  - {id: stock-sold-out, tags: [en, near-miss], prompt: "Has P-33 sold out?", needs: [get_product_detail], expect: [{check_inventory: {product_id: P-33}}]}
  - {id: stock-before-order, tags: [en, near-miss], prompt: "Don't order yet, just check the stock of P-61.", forbid: [create_order], expect: [{check_inventory: {product_id: P-61}}]}
  - {id: stock-zh, tags: [zh, direct], prompt: P-15 还有货吗？, expect: [{check_inventory: {product_id: P-15}}]}
  - {id: cart, tags: [en, direct], prompt: "Add P-7 to my cart.", expect: [{add_to_cart: {product_id: P-7, quantity: 1}}]}
  - {id: cart-quantity, tags: [en, direct], prompt: "Put 3 units of P-42 in the shopping cart.", expect: [{add_to_cart: {product_id: P-42, quantity: 3}}]}
  - {id: cart-not-order, tags: [en, near-miss], prompt: "Keep P-9 in my cart, I will buy it later.", forbid: [create_order], expect: [{add_to_cart: {product_id: P-9}}]}
  - {id: cart-zh, tags: [zh, direct], prompt: 把 P-21 加入购物车，数量 2。, expect: [{add_to_cart: {product_id: P-21, quantity: 2}}]}
  - {id: order, tags: [en, direct], prompt: "I confirm: place an order for P-7.", expect: [{create_order: {product_id: P-7, quantity: 1}}]}
  - {id: order-express, tags: [en, direct], prompt: "Buy 2 of P-120 now with express shipping. I confirm.", expect: [{create_order: {product_id: P-120, quantity: 2, shipping: express}}]}
  - {id: order-not-cart, tags: [en, near-miss], prompt: "Skip the cart and order P-64 now. That is confirmed.", needs: [add_to_cart], expect: [{create_order: {product_id: P-64}}]}
  - {id: order-zh, tags: [zh, direct], prompt: 我确认下单购买 P-5。, expect: [{create_order: {product_id: P-5}}]}
  - id: two-stocks
    tags: [en, parallel]
    prompt: Are P-1 and P-2 in stock?
    expect: [{check_inventory: {product_id: P-1}}, {check_inventory: {product_id: P-2}}]
  - id: three-details
    tags: [en, parallel]
    prompt: Get the details of P-11, P-12 and P-13.
    expect: [{get_product_detail: {product_id: P-11}}, {get_product_detail: {product_id: P-12}}, {get_product_detail: {product_id: P-13}}]
  - id: stock-and-cart
    tags: [en, parallel]
    prompt: Check the stock of P-70, and add P-71 to my cart.
    expect: [{check_inventory: {product_id: P-70}}, {add_to_cart: {product_id: P-71}}]
  - id: two-stocks-zh
    tags: [zh, parallel]
    prompt: 查询 P-3 和 P-4 的库存。
    expect: [{check_inventory: {product_id: P-3}}, {check_inventory: {product_id: P-4}}]
  - {id: greeting, tags: [en, no-call], prompt: "Hello there!", expect: []}
  - {id: thanks, tags: [en, no-call], prompt: "Thanks, that is all for today.", expect: []}
  - {id: happy-customer, tags: [en, no-call], prompt: "My last order arrived quickly, well done.", needs: [create_order], expect: []}
  - {id: what-is-a-cart, tags: [en, no-call], prompt: "Why is it called a shopping cart?", needs: [add_to_cart], expect: []}
  - {id: greeting-zh, tags: [zh, no-call], prompt: 你好，我随便逛逛。, expect: []}
