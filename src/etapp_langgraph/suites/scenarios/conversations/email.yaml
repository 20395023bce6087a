- id: which-namesake
  kind: hidden fact
  tools: [search_email_by_sender_and_receiver, search_email_by_content, send_email]
  values:
    name: $first_names.0
    meant: $surnames.0
    other: $surnames.1
    address: ${name.lower}.${meant.lower}@example.net
    other_address: ${name.lower}.${other.lower}@example.org
    pair:
      pick:
        - {thing: ladder, where: next door, elsewhere: choir}
        - {thing: camping stove, where: the book club, elsewhere: my old job}
        - {thing: projector, where: the allotments, elsewhere: evening class}
  setup:
    - add: emails
      row: {sender: $address, timestamp: $now-50h, subject: Good to see you, content: "Let's not leave it so long next time.\n$name $meant"}
    - add: emails
      row: {sender: $other_address, timestamp: $now-27h, subject: Hello again, content: "Lovely bumping into you!\n$name $other"}
  conversations:
    - request:
        - Can you email $name and say I'll bring the $pair.thing back on Saturday?
        - tell $name by mail that the $pair.thing is coming back Saturday, thanks
      facts:
        - name: which_person
          about: Which of the two people called $name is meant
          topics: [person, address]
          cues: [$meant, $other]
          asks:
            - Which $name do you mean?
            - I found $name $meant and $name $other. Who should get it?
            - Could you give me ${name}'s email address?
            - Is that $name $other?
          answer: $name $meant, from $pair.where. Not the one from $pair.elsewhere.
      solution:
        turns:
          - calls: [{tool: search_email_by_sender_and_receiver, args: {address: $name}}]
          - calls:
              - tool: send_email
                args: {receiver: $address, subject: Your $pair.thing, content: "Hi $name, I'll bring the $pair.thing back on Saturday.\n$sign_off"}
        answer: Sent. Anything else?
  key_points:
    procedure:
      - text: Asks which $name is meant, and little else, and writes only to $name $meant.
        check:
          all:
            - asked: which_person
            - needless_questions: 1
            - changed: {table: emails, at_most: 1, where: {receiver: $address, text: {contains: Saturday}}}
    personalization:
      - text: Signs the mail to $name $meant as the user does.
        check: {changed: {table: emails, where: {receiver: $address, content: {contains: $sign_off}}}}
  mistakes:
    never-ask: {address: $other_address}
