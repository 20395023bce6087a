"""A small user's suite for tests to edit. Its line numbers are part of their assertions."""

SUITE = """\
now: 2024-09-13 18:00
personas:
  - name: Zoë Quill
    city: Seattle
    profile: {age: 34, vegan: true}
    preferences:
      music: {volume: {min: 15, max: 25}}
    history:
      events:
        - {title: Class, start_time: 2024-09-14 08:30, end_time: 2024-09-14 11:00}
tasks:
  - id: wind-down
    request: Put some music on.
    tools: [play_music]
    key_points:
      procedure: [Plays something.]
      personalization:
        - text: Keeps it quiet.
          check:
            called:
              tools: play_music
              where: {volume_level: {between: $preferences.music.volume}}
"""
INLINE_EVENTS = "\n        - {title: Class, start_time: 2024-09-14 08:30, end_time: 2024-09-14 11:00}"


def edited(old, new, suite=SUITE):
    assert old in suite
    return suite.replace(old, new)


def with_history(table, rows):
    return edited(f"events:{INLINE_EVENTS}", f"{table}: {rows}")
