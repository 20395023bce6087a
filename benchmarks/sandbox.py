"""Times a fresh sandbox and each of the 33 tools: python benchmarks/sandbox.py [SUITE]

Every call is the first in a fresh sandbox, for every persona. Search indexes, built once a process, are warm.
"""

import sys
from collections import defaultdict
from datetime import datetime, timedelta
from statistics import median
from time import perf_counter

from etapp_langgraph.sandbox import BUILTIN_APIS
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.persona import Persona
from etapp_langgraph.suites import load_suite

NOW = datetime(2024, 9, 8, 18)
ROUNDS = 20


def arguments(persona: Persona) -> dict[str, JsonDict]:
    """Spelt as models spell them, so that coercion is timed too."""
    history, city = persona.history, {"city": persona.city.lower()}
    days = {"start_time": "2024-09-09", "end_time": "2024-09-11"}
    since = {"time": str(NOW - timedelta(days=7))}
    free = {"start_time": "2024-09-30T03:00", "end_time": "2024-09-30T04:00"}
    item = history.cart[0]
    return {
        "add_event_in_calendar": {"title": "Stars", "description": "", **free},
        "view_events_in_calendar_by_providing_time_range": days,
        "delete_event_in_calendar": {"event_id": str(history.events[-1].id)},
        "add_alarm": {"alarm_time": "2024-09-09 7:00", "message": "Up"},
        "send_email": {"receiver": "sam@example.org", "subject": "Dinner", "content": "Seven suits me."},
        "search_email_by_sender_and_receiver": {"address": history.emails[0].sender},
        "search_email_by_content": {"query": "meeting tomorrow"},
        "get_user_recent_workout_records": since,
        "get_recent_health_and_mood_summary": since,
        "play_music": {"music_name": history.favorites[-1].title, "volume_level": "30%"},
        "find_accommodations": city,
        "find_attractions": city,
        "find_restaurants": city,
        "find_flight": {"origin_city": "NYC", "destination_city": "Boston, MA", "departure_date": "2024-09-10"},
        "add_product_to_cart": {"product_id": item.product_id, "product_name": item.product_name, "quantity": "2"},
        "search_products_in_shopping_manager": {"query": "vegan snacks"},
        "control_curtains_in_home": {"open": "True"},
        "control_bathtub_in_home": {"fill": "True", "water_level": "60%", "temperature": "38°C"},
        "boil_water_in_home": {"temperature": 95},
        "control_light_in_home": {"action": "on", "location": "Living Room", "brightness": 2},
        "set_temperature_and_humidity_in_home": {"temperature": "21°C", "humidity": "45%"},
        "get_today_weather": {"location": persona.city},
        "get_future_weather": {"location": persona.city, **days},
        "search_news_by_category": {"category": "sports"},
        "search_from_wikipedia": {"query": "sleep"},
    }


def main() -> None:
    suite = load_suite(sys.argv[1] if len(sys.argv) > 1 else None)
    fresh: list[float] = []
    calls: dict[str, list[float]] = defaultdict(list)
    for persona in suite.personas:
        sent = arguments(persona)
        for name in [*BUILTIN_APIS] * ROUNDS:
            start = perf_counter()
            sandbox = suite.sandbox(persona, NOW)
            ready = perf_counter()
            call = sandbox.call(name, sent.get(name))
            calls[name].append((perf_counter() - ready) * 1000)
            fresh.append((ready - start) * 1000)
            if not call.ok:
                sys.exit(f"{name} failed for {persona.name}: {call.result}")
    for name in sorted(calls, key=lambda name: median(calls[name])):
        print(f"{median(calls[name]):7.3f} ms  {name}")
    print(f"\n{median(fresh):7.3f} ms  a fresh sandbox (median)")
    print(f"{median(time for times in calls.values() for time in times):7.3f} ms  a tool call (median)")


if __name__ == "__main__":
    main()
