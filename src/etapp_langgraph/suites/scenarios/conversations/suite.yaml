name: conversations
version: "1.0"
now: 2024-09-09 11:00
reuse: {personas: all}
values: ../values.yaml
tasks: [calendar.yaml, email.yaml, shopping.yaml, home.yaml, outings.yaml, looking_up.yaml]
