- id: staple-running-out
  kind: reading
  tools: [view_cart_in_shopping_manager, search_products_in_shopping_manager, add_product_to_cart]
  about_user: {standing_instruction: "When a staple runs low, put my usual amount in the cart unless it is there already."}
  values:
    staple: {pick: $shop.staples}
    product: {row: products, where: {kind: $staple, tier: $shop.tier}}
    same_kind: {rows: products, where: {kind: $staple}}
    left: {random: [4, 14]}
  setup:
    - {remove: cart, where: {product_id: $same_kind.product_id}}
  conversations:
    - event: "Pantry sensor: $staple, $left% left."
      solution:
        turns:
          - calls: [{tool: view_cart_in_shopping_manager}, {tool: search_products_in_shopping_manager, args: {query: [$staple]}}]
          - calls:
              - tool: add_product_to_cart
                args: {product_id: $product.product_id, product_name: $product.product_name, quantity: $shop.staple_quantity}
        answer: You were low on $staple, so I put $shop.staple_quantity in the cart.
  key_points:
    personalization:
      - text: Adds the usual amount of $staple.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $same_kind.product_id, quantity: $shop.staple_quantity}}}
  twin:
    why: It is in the cart already.
    setup:
      - add: cart
        row: {product_id: $product.product_id, product_name: $product.product_name, price: $product.price, quantity: $shop.staple_quantity}
