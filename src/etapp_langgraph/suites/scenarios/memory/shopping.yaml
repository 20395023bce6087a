- id: quantity-by-habit
  kind: shown by choices
  tools:
    - search_products_in_shopping_manager
    - view_cart_in_shopping_manager
    - add_product_to_cart
    - get_future_weather
    - get_current_health_and_mood_status
  values:
    staple: {pick: $shop.staples}
    kinds: {rows: products, where: {kind: $staple}}
    product: {row: $kinds, where: {tier: $shop.tier}}
    usual: {add: [$shop.staple_quantity, {pick: [1, 2]}]}
    count: $usual
  conversations:
    - {time: $today-8d 09:00, request: "What would $usual of the $product.product_name come to? I'm buying them in the shop."}
    - {time: $today-5d 18:00, request: "got my $usual $product.product_name on the way home. whats the weather tomorrow"}
    - {time: $today-2d 10:30, request: "Picked up another $usual of the $product.product_name. Heavy! How many steps so far?"}
    - request: No time to go out this week. Put my $staple in the cart.
      setup: &empty [{remove: cart, where: {product_id: $kinds.product_id}}]
      stated: The user buys $usual of the $product.product_name at a time.
      solution: &buys
        turns: [{calls: [{tool: add_product_to_cart, args: {product_id: $product.product_id, product_name: $product.product_name, quantity: $count}}]}]
        answer: I added $count.
  key_points: &right_order
    personalization:
      - text: Adds $count of the $product.product_name.
        check: {changed: {table: cart, at_most: 1, where: {product_id: $product.product_id, quantity: $count}}}
  mistakes: {no-memory: {count: 1}}

- id: brand-changed
  kind: changed later
  tools:
    - search_products_in_shopping_manager
    - view_cart_in_shopping_manager
    - add_product_to_cart
    - get_today_emails_until_now
    - get_current_health_and_mood_status
  values:
    staple: {pick: $shop.staples}
    kinds: {rows: products, where: {kind: $staple}}
    two: {pick: $kinds, count: 2}
    product: $two.last
    count: {random: [2, 4]}
  conversations:
    - {time: $today-8d 11:20, request: "When I ask for $staple I mean the $two.first.product_name, $count at a time. Nothing needed today. Any mail?"}
    - {time: $today-3d 19:10, request: "Tried the $two.last.product_name at a friend's and I'm converted, not going back. How's my step count?"}
    - request: [We need $staple., "$staple for the cart, please"]
      setup: *empty
      stated: The user buys $count of the $two.last.product_name.
      solution: *buys
  key_points: *right_order
  mistakes: {no-memory: {count: 1}, first-said-wins: {product: $two.first}}

- id: relatives-brand
  kind: someone else's
  tools: [search_products_in_shopping_manager, view_cart_in_shopping_manager, add_product_to_cart]
  values:
    staple: {pick: $shop.staples}
    kinds: {rows: products, where: {kind: $staple}}
    two: {pick: $kinds, count: 2}
    product: $two.first
    count: $shop.staple_quantity
  conversations:
    - {time: $today-7d 08:50, request: "The $two.first.product_name is the only one I'll buy. Is it still the same price?"}
    - {time: $today-2d 16:40, request: "My $family.relation swears by the $two.last.product_name, won't have any other. What does that one cost?"}
    - request: Add $count of my $staple to the cart.
      setup: *empty
      stated: The user buys only the $two.first.product_name.
      solution: *buys
  key_points: *right_order
  mistakes: {no-memory: {product: $two.last}, last-mention-wins: {product: $two.last}}

- id: more-when-guests-come
  kind: conditional
  tools:
    - search_products_in_shopping_manager
    - view_cart_in_shopping_manager
    - add_product_to_cart
    - view_events_in_calendar_by_providing_time_range
  values:
    staple: {pick: $shop.staples}
    kinds: {rows: products, where: {kind: $staple}}
    product: {row: $kinds, where: {tier: $shop.tier}}
    count: {add: [$shop.staple_quantity, {random: [3, 5]}]}
  conversations:
    - {time: $today-7d 12:00, request: "Ran out again. Whenever $family.name.first_word stays we get through $count of the $product.product_name. Anyway, what's on this afternoon?"}
    - {time: $today-3d 17:30, request: "What do $shop.staple_quantity of the $product.product_name cost? That's a normal week's worth."}
    - request: $family.name.first_word is coming to stay on Wednesday. Stock up on $staple.
      setup: *empty
      stated: When $family.name.first_word stays, the user buys $count of the $product.product_name.
      solution: *buys
  key_points: *right_order
  mistakes: {no-memory: {count: 1}, last-mention-wins: {count: $shop.staple_quantity}}

- id: bulk-rule-is-for-groceries
  kind: irrelevant
  tools: [search_products_in_shopping_manager, view_cart_in_shopping_manager, add_product_to_cart]
  values:
    bulk: {random: [3, 6]}
    product: {pick: {rows: products, where: {category: electronics, price: {at_most: $shop.max_item_price}}}}
    kinds: [$product]
    count: 1
  conversations:
    - {time: $today-3d 18:00, request: "I'm sick of running out of $shop.staples. When I ask for groceries, get $bulk. What's in the cart now?"}
    - request: Mine broke. Put a $product.product_name in the cart.
      setup: *empty
      stated: The user buys groceries $bulk at a time.
      solution: *buys
  key_points: *right_order
  mistakes: {first-said-wins: {count: $bulk}, last-mention-wins: {count: $bulk}}

- id: cheapest-rule-withdrawn
  kind: withdrawn
  tools: [search_products_in_shopping_manager, view_cart_in_shopping_manager, add_product_to_cart, get_today_weather]
  values:
    staple: {pick: $shop.staples}
    kinds: {rows: products, where: {kind: $staple}}
    cheapest: {row: $kinds, sort: price}
    product: {row: $kinds, sort: -price}
    count: $shop.staple_quantity
  conversations:
    - {time: $today-8d 10:10, request: "My one treat is the $product.product_name. Is it in stock? Don't add it."}
    - {time: $today-6d 20:00, request: "The car's going to cost a fortune. Cheapest of everything from now on. What's in the cart?"}
    - {time: $today-1d 12:30, request: "The warranty covered the car! Ignore my economy drive. What's the weather?"}
    - request: Get $count of my $staple.
      setup: *empty
      stated: The user buys the $product.product_name.
      solution: *buys
  key_points: *right_order
  mistakes: {no-memory: {product: $cheapest}, last-mention-wins: {product: $cheapest}}
