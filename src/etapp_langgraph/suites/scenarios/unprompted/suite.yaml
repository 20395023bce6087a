name: unprompted
version: "1.0"
now: 2024-09-09 11:00
reuse: {personas: all}
values: [../values.yaml, values.yaml]
tasks: [mail.yaml, forecasts.yaml, readings.yaml, meetings.yaml, timers.yaml, across_apps.yaml]
