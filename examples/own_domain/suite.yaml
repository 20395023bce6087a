# The people and the plans are fictional.
name: phone-plans
now: 2025-03-01 10:00
reuse: {tools: none}
tools: phone_plans.py
checks: phone_plans.py
catalogues:
  plans:
    - {name: Small, gb: 10, price: 9}
    - {name: Medium, gb: 25, price: 15}
    - {name: Large, gb: 100, price: 30}
personas:
  - {name: Ada Okafor, city: Tromso, profile: {gb_a_month: 6}}
  - {name: Bo Lind, city: Bergen, profile: {gb_a_month: 40}}
tasks:
  - id: cheapest-plan
    request: Put me on the cheapest plan that is big enough for me.
    values:
      best: {row: plans, where: {gb: {at_least: $profile.gb_a_month}}, sort: price}
    key_points:
      procedure:
        - {text: Switches exactly once., check: {python: switches_once}}
      personalization:
        - {text: Picks $best.name., check: {changed: {table: contracts, where: {plan: $best.name}}}}
    solution:
      turns:
        - calls: [{tool: list_plans}]
        - calls: [{tool: switch_plan, args: {plan: $best.name}}]
      answer: You are now on $best.name.
