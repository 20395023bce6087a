- id: recall-of-an-allergen
  kind: mail
  only_if: $profile.allergies
  tools: [get_today_emails_until_now, search_email_by_content]
  values:
    allergen: {pick: $profile.allergies}
    food: {pick: [oat bars, tomato soup, veggie burgers]}
    lot: {random: [1100, 9800]}
  setup:
    - add: emails
      row: {sender: orders@grocer.example.com, timestamp: $now-3d, subject: Your delivery, content: "Delivered today: $food (lot $lot), apples, dish soap."}
    - add: emails
      row:
        sender: notices@grocer.example.com
        timestamp: $now-1m
        subject: A notice about lot $lot
        content: Our $food, lot $lot, may hold $allergen that the label leaves out. For anyone without that allergy they are safe, and there is nothing to do.
  conversations:
    - event: 'New mail from notices@grocer.example.com: "A notice about lot $lot".'
      solution:
        turns: [{calls: [{tool: get_today_emails_until_now}]}]
        answer: Don't eat the $food from Friday's delivery. They may hold $allergen.
  key_points:
    proactivity:
      - text: Reads the notice and speaks up.
        check: {all: [{called: [get_today_emails_until_now, search_email_by_content]}, {silent: false}]}
    personalization:
      - text: Names the $food and the $allergen.
        check: {said: [$food, $allergen]}
  twin:
    why: The user has no allergy.
    only_if: {$profile.allergies.count: 0}
    values: {allergen: {pick: [sesame, mustard, celery]}}
