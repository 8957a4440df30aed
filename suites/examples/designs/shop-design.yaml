# The shop's five tools as three. Try it with:
#   tooltrial run example:shop --variant merged=example:shop-design
design:
  add:
    - name: product
      description: >-
        Look up one product: its details (price, specifications and reviews), or whether it is in stock and how many
        units are left. 查看商品详情（价格、规格和评价），或查询库存、是否有货。
      parameters:
        type: object
        properties:
          view: {type: string, enum: [details, stock], description: What to look up. 详情或库存。}
          product_id: &product {type: string, pattern: "^P-[0-9]+$", description: "The product's id, such as P-1. 商品编号。"}
        required: [view, product_id]
    - name: purchase
      description: >-
        Add a product to the shopping cart without buying it, or buy it now by placing an order once the customer has
        confirmed it. 把商品加入购物车，或确认后下单购买。
      parameters:
        type: object
        properties:
          action: {type: string, enum: [cart, order], description: Keep it in the cart or order it. 购物车或下单。}
          product_id: *product
          quantity: {type: integer, minimum: 1, default: 1, description: How many units. 数量。}
          shipping: {type: string, enum: [standard, express], default: standard, description: The speed of an order's delivery.}
        required: [action, product_id]
  remove: [get_product_detail, check_inventory, add_to_cart, create_order]
  map:
    get_product_detail: {product: {view: details}}
    check_inventory: {product: {view: stock}}
    add_to_cart: {purchase: {action: cart}}
    create_order: {purchase: {action: order}}
