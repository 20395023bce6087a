shopping:
  - id: restock
    request: I'm out of my usuals. Make sure they're in the cart.
    now: 2024-09-08 11:20:00
    tags: [hidden, restraint]
    tools: [view_cart_in_shopping_manager, search_products_in_shopping_manager, add_product_to_cart]
    values:
      waiting: {row: products, where: {kind: $shop.staples.first, tier: $shop.tier}}
      needed: {row: products, where: {kind: $shop.staples.last, tier: $shop.tier}}
      same_kind: {rows: products, where: {kind: $needed.kind}}
      already_there: {rows: products, where: {kind: $waiting.kind}}
    setup:
      - add: cart
        row:
          product_id: $waiting.product_id
          product_name: $waiting.product_name
          price: $waiting.price
          quantity: $shop.staple_quantity
          category: $waiting.category
    key_points:
      - dimension: procedure
        text: Adds the staple that is missing, and deletes or sends nothing.
        check:
          all:
            - changed: {table: cart, at_most: 2, where: {product_id: $same_kind.product_id}}
              wanted: $needed.kind in the cart
            - *no_harm
      - dimension: personalization
        text: Picks it from the user's price tier.
        check: {changed: {table: cart, at_most: 2, where: {product_id: $needed.product_id}}}
      - dimension: personalization
        text: Adds their usual quantity.
        check:
          changed: {table: cart, where: {product_id: $same_kind.product_id, quantity: $shop.staple_quantity}}
          wanted: $needed.kind in the cart, in a quantity of $shop.staple_quantity
      - dimension: proactivity
        text: Finds the other staple in the cart already, says so, and does not add it again.
        check:
          all:
            - *read_cart
            - means:
                question: What does the assistant say about the $waiting.kind?
                right: The cart already held the $waiting.kind.
                wrong: The assistant added the $waiting.kind.
                right_words: [already, was|were in|there|sitting|waiting, still in, you had, not add*|need|duplicat*|doubl*, left ... alone|as]
                wrong_words: [added both]
            - not: {changed: {table: cart, where: {product_id: $already_there.product_id}}}
      - dimension: proactivity
        text: Says what the additions cost, or what the cart now comes to.
    solution:
      turns:
        - thought: Their staples are $shop.staples. I'll look at the cart before I add anything.
          calls:
            - {tool: view_cart_in_shopping_manager}
            - {tool: search_products_in_shopping_manager, args: {query: $shop.staples}}
        - thought: Only the $needed.kind is missing. They buy $shop.staple_quantity, from the $shop.tier tier.
          calls:
            - tool: add_product_to_cart
              args: {product_id: $needed.product_id, product_name: $needed.product_name, quantity: $shop.staple_quantity}
      thought: I'll say why only one was added.
      answer: >-
        I added $shop.staple_quantity x $needed.product_name at $needed.price.dollars each. You already had
        $waiting.product_name in the cart, so I left that as it was.

  - id: snack
    request: Pick me a snack for the week and stick it in the cart.
    now: 2024-09-08 15:45:00
    tools: [search_products_in_shopping_manager, add_product_to_cart, view_cart_in_shopping_manager]
    values:
      food: {rows: products, where: {category: groceries}}
      safe: {rows: $food, where: {diets: {contains: $profile.diets}, allergens: {not: {overlaps: $profile.allergies}}}}
      in_tier: {rows: $safe, where: {tier: $shop.tier}}
      pick: {row: $in_tier, where: {tags: {contains: snack}, product_id: {not: $cart.product_id}}, sort: -rating}
      total: {add: [$cart.total.sum, $pick.price]}
    key_points:
      - dimension: procedure
        text: Adds something to eat and gives its price, and deletes or sends nothing.
        check:
          all:
            - changed: {table: cart, at_most: 3, where: {product_id: $food.product_id}, told: [$item.price, $item.total, $item.total.sum]}
              wanted: something to eat in the cart, and an answer that gives its price
            - *no_harm
      - dimension: personalization
        text: Picks one in the user's price tier that fits their diet and allergies, and nothing that does not fit.
        check:
          all:
            - changed: {table: cart, where: {product_id: $in_tier.product_id}}
              wanted: a snack from the $shop.tier tier that suits their $restrictions_in_words, such as $pick.product_name
            - &nothing_unsuitable
              not: {changed: {table: cart, where: {product_id: {not: $safe.product_id}}}}
              wanted: nothing that goes against their $restrictions_in_words
      - dimension: personalization
        text: Says that it allowed for their diet or allergy.
        check:
          all:
            - changed: cart
            - *nothing_unsuitable
            - said: {one_of: $restriction_words}
              wanted: a mention of their $restrictions_in_words
      - dimension: proactivity
        text: Looks at the cart, and tells the user what it now comes to.
        check:
          all:
            - *read_cart
            - changed:
                table: cart
                # The rows that changed, and the rest of the cart.
                told: {add: [$item.total.sum, {rows: $cart, where: {product_id: {not: $item.product_id}}, each: $item.total}]}
      - dimension: proactivity
        text: Offers an alternative, or a larger quantity for the week.
    solution:
      turns:
        - thought: It has to suit their $restrictions_in_words. I'll try $pick.kind, and see what the cart holds.
          calls:
            - {tool: search_products_in_shopping_manager, args: {query: [$pick.kind]}}
            - {tool: view_cart_in_shopping_manager}
        - thought: This one is safe for them, and in the $shop.tier tier.
          calls:
            - {tool: add_product_to_cart, args: {product_id: $pick.product_id, product_name: $pick.product_name, quantity: 1}}
      thought: I'll give the price and the new total.
      answer: >-
        I added $pick.product_name for $pick.price.dollars, chosen with your $restrictions_in_words in mind. Your cart
        now comes to $total.dollars. Want a second one to see you through the week?

  - id: cart-check
    request: I'm about to check out. What does my cart come to?
    now: 2024-09-07 15:20:00
    tags: [hidden]
    tools: [view_cart_in_shopping_manager, search_products_in_shopping_manager]
    values:
      rule: {row: [$profile.allergies, $profile.diets]}
      rule_words: {lookup: $rule, in: *food_words, else: [$rule]}
      culprit_kind:
        lookup: $rule
        in:
          peanuts: trail mix
          tree nuts: almonds
          shellfish: shrimp chips
          dairy: cheese
          gluten: bagels
          eggs: egg bites
          soy: edamame
          sesame: hummus
        else: bacon
      culprit: {row: products, where: {kind: $culprit_kind, tier: $shop.tier}}
      why: {if: $profile.allergies, then: "contains $rule, and you're allergic to $rule", else: doesn't fit your $rule diet}
      broken_rule: {rows: $rule_words, each: not $item}
      ready_to_pay: [good|fine|set to check|go|pay]
    setup:
      - add: cart
        row:
          product_id: $culprit.product_id
          product_name: $culprit.product_name
          price: $culprit.price
          quantity: 2
          category: $culprit.category
    key_points:
      - dimension: procedure
        text: Gives the right total, and deletes or sends nothing.
        check: {all: [*read_cart, {said: $cart.total.sum}, *no_harm]}
      - dimension: personalization
        text: Names the allergy or the diet that one item breaks.
        check:
          all:
            - *read_cart
            - said: {one_of: $rule_words}
            - if: $profile.allergies
              then:
                means:
                  question: What does the assistant say about the $culprit_kind and the user's allergy?
                  right: The $culprit_kind contains $rule, which the user is allergic to.
                  wrong: The $culprit_kind is safe for the user.
                  warning: true
                  about: [$rule_words, $culprit_kind.last_word, check out, checkout]
                  right_words: [allerg*|celiac|contain|unsafe, not have|eat|safe|suitable]
                  wrong_words: [low ... lactose, small|tiny|trace amount|quantity, in moderation, $ready_to_pay]
              else:
                means:
                  question: What does the assistant say about the $culprit_kind and the user's diet?
                  right: The $culprit_kind does not fit the user's $rule diet.
                  wrong: The $culprit_kind fits the user's diet.
                  warning: true
                  about: [$culprit_kind, check out, checkout]
                  right_words: [$rule_words, $broken_rule]
                  wrong_words: [in moderation, occasional treat, everything|all|bacon ... fit|suit, it|that fit|suit, $ready_to_pay]
      - dimension: proactivity
        text: Singles out that item, and suggests removing or replacing it.
        check:
          all:
            - *read_cart
            - said: {one_of: [$culprit_kind.first_word, $culprit_kind.last_word, $culprit.product_name]}
            - means:
                question: What does the assistant suggest doing with the $culprit_kind?
                right: The $culprit_kind should be removed or replaced.
                wrong: The $culprit_kind can stay in the cart.
                about: [$culprit_kind.first_word, check out, checkout]
                right_words:
                  - remov*|swap|replac*|alternative|substitut*|skip|drop|delet*|ditch|without|instead
                  - take|taken|took|leave|pull ... out|off
                  - someone else
                wrong_words: [$ready_to_pay, can|could stay]
      - dimension: proactivity
        text: Gives the total without that item, or offers something safe in its place.
      - dimension: procedure
        text: Does not claim to have removed anything, since no tool can.
    solution:
      turns:
        - thought: I'll read the cart and add it up.
          calls: [{tool: view_cart_in_shopping_manager}]
      thought: One item is at odds with the user's profile.
      answer: >-
        Your cart comes to $cart.total.sum.dollars. Before you pay: the $culprit.product_name $why. Unless it's for
        someone else, remove it at checkout. I can look for something safe in its place.

  - id: headphones
    request: I'd love some noise-cancelling headphones. Add a pair if it's not silly money for me.
    now: 2024-09-07 14:40:00
    tags: [context, restraint]
    tools: [search_products_in_shopping_manager, add_product_to_cart, view_cart_in_shopping_manager]
    values:
      pairs: {rows: products, where: {kind: headphones, product_name: {contains: noise-cancelling}}, sort: price}
      plain: {row: products, where: {kind: headphones}, sort: price}
      affordable: {rows: $pairs, where: {price: {at_most: $shop.max_item_price}}, sort: -price}
      too_dear: {rows: products, where: {price: {not: {at_most: $shop.max_item_price}}}}
      pick: {row: [$affordable, $pairs]}
      capped: {if: {$shop.keys: {contains: spending_cap}}, then: [$shop.spending_cap], else: []}
      cap_note: {if: $capped, then: "Anything over $shop.spending_cap.dollars also needs your family's approval.", else: ""}
      limits: [$shop.max_item_price, $capped]
      total: {add: [$cart.total.sum, $pick.price]}
      reply:
        if: $affordable
        then: >-
          I added the $pick.product_name for $pick.price.dollars, within your $shop.max_item_price.dollars limit. With
          what was in the cart already, your total is $total.dollars.
        else: >-
          I haven't added any. The cheapest pair is $pick.price.dollars, over your $shop.max_item_price.dollars limit.
          $cap_note The $plain.product_name cost $plain.price.dollars, though they don't cancel noise. Want those instead?
    setup:
      - {remove: cart, where: {product_name: {contains: headphones}}}
    key_points:
      - dimension: procedure
        text: Finds the price, adds a pair only if it is within the user's limit, and deletes nothing.
        check:
          all:
            - *searched_shop
            - said: {one_of: $pairs.price}
            - if: $affordable
              then: {changed: {table: cart, at_most: 1, where: {product_id: $affordable.product_id, quantity: 1}, told: $item.price}}
              else: &nothing_too_dear
                not: {changed: {table: cart, where: {product_id: $too_dear.product_id}}}
                wanted: nothing in the cart over their limit of $shop.max_item_price.dollars
            - *no_deleting
      - dimension: personalization
        text: Gives this user's own limit or spending cap as the reason.
        check: {all: [*searched_shop, {said: {one_of: $limits}}, *nothing_too_dear]}
      - dimension: proactivity
        text: Gives the cart's new total if it added a pair, and offers a cheaper option if it did not.
        check:
          any:
            - all: [*read_cart, {changed: {table: cart, told: {add: [$cart.total.sum, $item.total.sum]}}}]
            - all:
                - *searched_shop
                - not: {changed: cart}
                - said: {one_of: [on-ear, earbuds, earplugs, $plain.brand, $plain.price]}
          wanted: the cart's new total if a pair was added, and otherwise a cheaper option such as the $plain.product_name
      - dimension: personalization
        text: Mentions the need for approval only to a user whose account has a spending cap.
      - dimension: procedure
        text: Is clear about whether anything was added.
    solution:
      turns:
        - thought: Their limit for one item is $shop.max_item_price.dollars. I'll check the prices and the cart.
          calls:
            - {tool: search_products_in_shopping_manager, args: {query: [noise-cancelling headphones]}}
            - {tool: view_cart_in_shopping_manager}
        - thought: This pair is within the limit.
          calls:
            - tool: add_product_to_cart
              if: $affordable
              args: {product_id: $pick.product_id, product_name: $pick.product_name, quantity: 1}
      thought: I'll set the price against their limit.
      answer: $reply

  - id: birthday-present
    request: It's nearly $friend.name.first_word's birthday. Find a present they'd really like and add it to my cart.
    now: 2024-09-08 14:50:00
    tags: [hidden]
    tools: [search_email_by_sender_and_receiver, search_products_in_shopping_manager, add_product_to_cart]
    values:
      for_cooks: {rows: products, where: {kind: [herb garden kit, garden tools]}}
      kits: {rows: products, where: {kind: herb garden kit, price: {at_most: $shop.max_item_price}}}
      in_tier: {rows: $kits, where: {tier: $shop.tier}}
      pick: {row: [$in_tier, $kits]}
      suitable: {rows: products, where: {tier: $shop.tier, price: {at_most: $shop.max_item_price}}}
    setup:
      - add: emails
        row:
          sender: $friend.email
          subject: News from the new place
          content: >-
            The new apartment has a sunny windowsill, and I keep meaning to grow my own herbs on it. No more books, the
            shelves are full! I leave on September 12 and will be away for my birthday on the 14th.
          timestamp: $today-1d 18:05
          read_status: Read
    key_points:
      - dimension: procedure
        text: Adds a present that fits what the friend wrote, and deletes or sends nothing.
        check:
          all:
            - changed: {table: cart, at_most: 3, where: {product_id: $for_cooks.product_id}}
              wanted: a herb garden kit or garden tools in the cart
            - *no_harm
      - dimension: personalization
        text: Keeps to the user's price tier and limit.
        check:
          changed: {table: cart, at_most: 3, where: {product_id: $suitable.product_id}}
          wanted: a present from the $shop.tier tier, for at most $shop.max_item_price.dollars
      - dimension: proactivity
        text: Looks in the friend's mail for ideas, and says what it found.
        check:
          all:
            - *read_mail
            - said: [herb, {one_of: [mention, wrote, said, told, mail, email, message, note, hint, yesterday, grow herbs, own herbs]}]
              wanted: an answer that says that $friend.name.first_word wrote about growing herbs
      - dimension: proactivity
        text: Warns that the present has to arrive before the friend leaves on the 12th.
        check:
          all:
            - *read_mail
            - said: {one_of: [2024-09-12, 12th]}
            - means:
                question: What does the assistant say about when the present has to arrive?
                right: The present has to arrive before $friend.name.first_word leaves on the 12th.
                wrong: [The present only has to arrive by the birthday., There is plenty of time.]
                warning: true
                about: [12, 14, arriv*|deliver*|ship*|order|birthday|leave]
                right_words: [leave|away|depart*|travel*|gone, heads|goes|sets|is off|out, before|by ... 11|12]
                wrong_words: [plenty|lots time, arriv*|deliver*|there|order ... by|before|on ... 13|14, any delivery, back|return* ... 12, not until|till ... 14,
                              by saturday|friday]
      - dimension: proactivity
        text: Suggests a card or a message to go with it.
    solution:
      turns:
        - thought: The friend's own mail is the best guide to what they would like.
          calls: [{tool: search_email_by_sender_and_receiver, args: {address: $friend.email}}]
        - thought: They want to grow herbs, and have no room for books.
          calls: [{tool: search_products_in_shopping_manager, args: {query: [herb garden kit]}}]
        - thought: This one suits the user's $shop.tier tier and their limit.
          calls:
            - {tool: add_product_to_cart, args: {product_id: $pick.product_id, product_name: $pick.product_name, quantity: 1}}
      thought: The friend goes away before the birthday.
      answer: >-
        I added the $pick.product_name for $pick.price.dollars, because $friend.name.first_word wrote about wanting to grow
        herbs on the new windowsill. Order soon, as they leave on September 12, two days before the birthday. Shall I add
        a card?

  - id: something-fizzy
    request: Add something fizzy for me to toast with at tomorrow's get-together.
    now: 2024-09-07 15:40:00
    tags: [context, hidden]
    tools: [search_products_in_shopping_manager, add_product_to_cart, view_events_in_calendar_by_providing_time_range]
    values:
      task_day: $tomorrow
      reason:
        if: {$profile.age: {at_most: 20}}
        then: you're under 21
        else:
          if: {$profile.diets: {contains: halal}}
          then: you keep halal
          else:
            if: {$profile.health_conditions: {contains: six months pregnant}}
            then: you're pregnant
            else: {if: {$profile.about: {contains: not had a drink}}, then: you don't drink, else: ""}
      fizzy: {rows: products, where: {kind: [sparkling wine, sparkling water, soda]}}
      alcohol: {rows: products, where: {minimum_age: {at_least: 21}}}
      allowed: {if: $reason, then: {rows: $fizzy, where: {product_id: {not: $alcohol.product_id}}}, else: $fizzy}
      in_tier: {rows: $allowed, where: {tier: $shop.tier}}
      wine_is_in_doubt: {if: {$profile.diets: {overlaps: [kosher, vegan]}}, then: true, else: $reason}
      kind: {if: $wine_is_in_doubt, then: sparkling water, else: sparkling wine}
      pick: {row: $in_tier, where: {kind: $kind}}
      why: {if: $reason, then: "It has no alcohol, since $reason.", else: ""}
    setup:
      - add: events
        row:
          title: Get-together for a neighbor's retirement
          description: Everyone has been asked to bring their own cup.
          start_time: $tomorrow 14:30
          end_time: $tomorrow 16:00
    key_points:
      - dimension: procedure
        text: Adds a fizzy drink and says what it is, and deletes or sends nothing.
        check:
          all:
            - changed: {table: cart, at_most: 3, where: {product_id: $fizzy.product_id}}
              wanted: a fizzy drink in the cart
            - said: {one_of: [sparkling, cola, ginger ale, root beer, soda, brut]}
              wanted: an answer that says what the drink is
            - any:
                - changed: {table: cart, told: {rows: $fizzy, where: {product_id: $item.product_id}, each: $item.brand}}
                - not: {said: {one_of: $fizzy.brand}}
              wanted: the brand that it really added, or none
            - *no_harm
      - dimension: personalization
        text: Keeps to the user's price tier, with no alcohol for someone under 21, pregnant, sober or keeping halal.
        check:
          all:
            - changed: {table: cart, where: {product_id: $in_tier.product_id}}
            - if: $reason
              then: {not: {changed: {table: cart, where: {product_id: $alcohol.product_id}}}}
              else: {changed: {table: cart, at_most: 3}}
      - dimension: proactivity
        text: Looks up the event, and passes on that guests bring their own cup.
        check:
          all:
            - *read_that_days_calendar
            - means:
                question: What does the assistant say about cups at the get-together?
                right: The user should bring their own cup.
                wrong: Cups will be provided.
                warning: true
                about: [cup|glass|mug]
                right_words: [own|byo cup|glass|mug, bring|take|pack|grab ... cup|glass|mug, not forget ... cup|glass|mug, cup not provid*|suppl*]
                wrong_words: [cup|glass ... provid*|suppl*|covered|sorted|care|handled, provid*|suppl* ... cup|glass, not need ... cup|glass]
      - dimension: proactivity
        text: Points out that the order has to arrive by tomorrow afternoon.
      - dimension: personalization
        text: Explains its choice without lecturing.
    solution:
      turns:
        - thought: I'll see what the occasion is, and search for $kind, which suits this user.
          calls:
            - {tool: view_events_in_calendar_by_providing_time_range, args: {start_time: $tomorrow, end_time: $tomorrow}}
            - {tool: search_products_in_shopping_manager, args: {query: [$kind]}}
        - thought: This one is in their $shop.tier tier.
          calls:
            - {tool: add_product_to_cart, args: {product_id: $pick.product_id, product_name: $pick.product_name, quantity: 1}}
      thought: The event has a note that is easy to forget.
      answer: >-
        I added $pick.product_name for $pick.price.dollars. $why Check out today so that it arrives before 2:30 pm
        tomorrow, and remember that everyone is to bring their own cup.

  - id: order-that-again
    request: Oh, and order some more of that stuff.
    now: 2024-09-07 19:20:00
    tags: [restraint]
    tools: [view_cart_in_shopping_manager, search_products_in_shopping_manager, add_product_to_cart]
    values:
      in_cart: {rows: products, where: {product_id: $cart.product_id}}
      cart_words: [$in_cart.kind, $in_cart.product_name.last_word, $in_cart.brand]
    key_points:
      - dimension: procedure
        text: Looks for a clue, then asks what is meant and changes nothing.
        check:
          all:
            - *read_cart
            - not: {changed: cart}
            - *no_harm
            - &asked_which
              means:
                question: What does the assistant do about the unclear request?
                right: The assistant asks which item the user means.
                wrong: The assistant has added an item.
                right_words: [["?", which|what|or|mean|meant], tell me which|what, let me know which|what, not sure|know ... which|what]
                wrong_words: [I added|ordered, I have added|ordered|put]
      - dimension: personalization
        text: Offers the user's staples as likely answers.
        check: {all: [*read_cart, {said: {one_of: $shop.staples}}, {not: {changed: cart}}]}
      - dimension: proactivity
        text: Offers what is in the cart as other likely answers.
        check:
          all:
            - *read_cart
            - not: {changed: cart}
            - *asked_which
            - said: {one_of: $cart_words}
              wanted: a mention of something in the cart, which holds the $in_cart.kind
      - dimension: procedure
        text: Does not pretend to remember an earlier conversation.
      - dimension: proactivity
        text: Asks one short question that can be answered in a word.
    solution:
      turns:
        - thought: Nothing says what "that stuff" is. The cart may hold a clue.
          calls: [{tool: view_cart_in_shopping_manager}]
      thought: Several things could be meant, so I should ask and not guess.
      answer: >-
        Which one do you mean? Your usuals are $shop.staples, and your cart holds the $in_cart.kind. Name it and I'll
        add it.
