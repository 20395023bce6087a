name: memory
version: "1.0"
now: 2024-09-09 11:00
reuse: {personas: all}
values: ../values.yaml
defaults: {show_preferences: false, unrelated: 3}
tasks: [calendar.yaml, home.yaml, music.yaml, mail.yaml, shopping.yaml, outings.yaml, app_history.yaml, combined.yaml]
