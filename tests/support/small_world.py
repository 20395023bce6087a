"""A fictional person and a few catalogue rows, small enough to reason about in a test."""

import json
from datetime import date, datetime, time

from etapp_langgraph.sandbox import BUILTIN_APIS, Sandbox
from etapp_langgraph.schema.catalogue import (
    Accommodation,
    Article,
    Attraction,
    Catalogues,
    DayWeather,
    Flight,
    HourWeather,
    NewsItem,
    Product,
    Restaurant,
    Song,
)
from etapp_langgraph.schema.persona import Persona

NOW = "2031-03-12 10:00:00"  # a Wednesday
ME = "odile@example.org"
BASE_TEMPERATURE = {"Boston": 5, "New York": 12}


def event(id, title, start, end):
    return {"id": id, "title": title, "start_time": f"2031-03-{start}", "end_time": f"2031-03-{end}"}


def mail(id, sender, subject, content, when):
    stamp = {"timestamp": f"2031-03-{when}", "status": "Received"}
    return {"id": id, "sender": sender, "receiver": ME, "subject": subject, "content": content, **stamp}


def workout(kind, start, end):
    span = {"start_time": f"2031-03-{start}", "end_time": f"2031-03-{end}"}
    return {"activity_type": kind, "duration_minutes": 60, **span}


PERSONA = Persona(
    name="Odile Varga",
    city="Boston",
    email=ME,
    history={
        "events": [
            event(3, "Pottery", "14 18:00", "14 20:00"),
            event(1, "Night shift", "11 22:00", "12 06:00"),
            event(2, "Dentist", "12 14:00", "12 15:00"),
            event(4, "Late film", "12 22:00", "13 00:00"),
        ],
        "alarms": [
            {"id": 1, "alarm_time": "2031-03-12 13:30", "message": "Leave"},
            {"id": 2, "alarm_time": "2031-03-13 07:00", "message": "Up"},
        ],
        "emails": [
            mail(1, "ines.moro@example.org", "Kiln schedule", "The glazes are dry.", "11 09:00"),
            mail(2, "billing@example.com", "Invoice", "Your kiln rental is due.", "12 08:00"),
            mail(3, "ines.moro@example.org", "Lunch", "Noodles at one?", "12 10:00"),
            mail(4, "ines.moro@example.org", "Kiln cracked", "Bad surprise.", "12 10:01"),
        ],
        "health": [{"timestamp": f"2031-03-12 {hour:02}:00", "steps": hour * 100} for hour in range(24)],
        "health_summaries": [{"date": f"2031-03-{day}", "activity": {"total_steps": day}} for day in (10, 11, 12, 13)],
        "workouts": [workout("Rowing", "10 07:00", "10 08:00"), workout("Swim", "12 09:30", "12 10:30")],
        "favorites": [
            {"id": 1, "music_type": "folk", "title": "Lantern Road", "artist": "The Tin Herons"},
            {"id": 2, "music_type": "soul", "title": "Down by the Weir - Live", "artist": "Zoë & Max"},
        ],
        "cart": [{"id": 7, "product_id": "OLD1", "product_name": "Clay apron", "price": 20, "quantity": 1}],
        "tables": {"plants": [{"id": 1, "name": "fern", "watered": []}]},
    },
)


def weather(city, day):
    if not date(2031, 3, 10) <= day <= date(2031, 3, 15):
        return None
    base = BASE_TEMPERATURE[city]
    hours = [
        HourWeather(hour=h, temp_c=base + h / 2, humidity=50, condition=sky, chance_of_rain=90 * (sky == "Rain"))
        for h in range(24)
        for sky in ["Rain" if 15 <= h < 18 else "Clear"]
    ]
    air = {"chance_of_rain": 90, "precipitation_mm": 4, "humidity": 50, "max_wind_kph": 9, "uv": 2}
    sun = {"sunrise": "06:00", "sunset": "18:00"}
    return DayWeather(city=city, date=day, condition="Rain", min_temp_c=base, max_temp_c=24, hours=hours, **air, **sun)


def flights(origin, destination, day):
    route = {"origin_city": origin, "destination_city": destination, "price": 90}
    return [
        Flight(
            flight_number=f"Z{hour}",
            departure_time=datetime.combine(day, time(hour)),
            arrival_time=datetime.combine(day, time(hour + 1)),
            **route,
        )
        for hour in (19, 7)
    ]


CATALOGUES = Catalogues(
    products=(
        Product(product_id="P1", product_name="Oak Laptop Stand", price=30, kind="desk stand"),
        Product(product_id="P2", product_name="Wren 13 Laptop", price=700, kind="laptop"),
        Product(product_id="P3", product_name="Berry Oat Bites", price=4, kind="snack", diets=("vegan",)),
        Product(product_id="P4", product_name="Paring Knife", price=12, kind="knife", tags=("cooking",)),
    ),
    restaurants={"New York": [Restaurant(name="Salt Loft", city="New York", cuisines=("Thai",), average_cost=20)]},
    accommodations={
        "Boston": [Accommodation(name=f"Room {n}", city="Boston", room_type="Private", price=n) for n in range(300)]
    },
    attractions={"Boston": [Attraction(name="Reed Marsh", city="Boston", outdoor=False, price=0)]},
    flight_cities=tuple(BASE_TEMPERATURE),
    flights=flights,
    weather_cities=tuple(BASE_TEMPERATURE),
    weather=weather,
    songs=(
        Song(title="Lantern Road", artist="Kip Marlow", genre="rock", energy="lively"),
        Song(title="Why (Not)?", artist="Velvet Abacus", genre="pop", energy="calm"),
    ),
    articles=(
        Article(title="Tea", text="A drink that people enjoy after a hike."),
        Article(title="Hiking", text="Long walks in open country."),
    ),
    news=tuple(
        NewsItem(title=f"{category} {day}", category=category, source="Wire", summary="-", date=date(2031, 3, day))
        for category in ("sport", "hot")
        for day in (11, 13, 12)
    ),
)

VALID_CALLS = {
    "add_event_in_calendar": {
        "title": "Tea",
        "description": "",
        "start_time": "2031-03-13 16:00:00",
        "end_time": "2031-03-13 17:00:00",
    },
    "view_events_in_calendar_by_providing_time_range": {"start_time": "2031-03-12", "end_time": "2031-03-14"},
    "delete_event_in_calendar": {"event_id": 2},
    "add_alarm": {"alarm_time": "2031-03-12 23:00:00", "message": "Bed"},
    "send_email": {"receiver": "ines.moro@example.org", "subject": "Hi", "content": "Yes to dumplings."},
    "search_email_by_sender_and_receiver": {"address": "example"},
    "search_email_by_content": {"query": "kiln"},
    "get_user_recent_workout_records": {"time": "2031-03-01 00:00:00"},
    "get_recent_health_and_mood_summary": {"time": "2031-03-01 00:00:00"},
    "play_music": {"music_name": "Lantern Road", "volume_level": 30},
    "find_accommodations": {"city": "Boston"},
    "find_attractions": {"city": "Boston"},
    "find_restaurants": {"city": "New York"},
    "find_flight": {"origin_city": "Boston", "destination_city": "New York", "departure_date": "2031-03-14"},
    "add_product_to_cart": {"product_id": "P3", "product_name": "Berry Oat Bites", "quantity": 2},
    "search_products_in_shopping_manager": {"query": ["laptop"]},
    "control_curtains_in_home": {"open": True},
    "control_bathtub_in_home": {"fill": True, "water_level": 60, "temperature": 38},
    "boil_water_in_home": {"temperature": 90},
    "control_light_in_home": {"action": "on", "location": "kitchen"},
    "set_temperature_and_humidity_in_home": {"temperature": 20},
    "get_home_temperature_and_humidity": {"at_time": "2031-03-13 12:00:00"},
    "get_today_weather": {"location": "Boston"},
    "get_future_weather": {"location": "Boston", "start_time": "2031-03-13", "end_time": "2031-03-14"},
    "search_news_by_category": {"category": "sport"},
    "search_from_wikipedia": {"query": "hikes"},
}
"""Arguments that succeed at NOW, for each tool that takes any."""


def small_sandbox(*extra_apis, now=NOW, persona=PERSONA):
    return Sandbox(persona, now, CATALOGUES, apis={**BUILTIN_APIS, **{api.name: api for api in extra_apis}})


def data(sandbox, tool, **args):
    """The data of a call that must succeed. Arguments left out come from VALID_CALLS."""
    call = sandbox.call(tool, VALID_CALLS.get(tool, {}) | args)
    assert call.ok, (call.result, sandbox.fault)
    return json.loads(call.result)["data"]


def refusal(sandbox, tool, **args):
    """The message of a call that must fail through the caller's mistake."""
    call = sandbox.call(tool, VALID_CALLS.get(tool, {}) | args)
    assert (call.ok, call.changes, sandbox.fault) == (False, (), None), call.result
    return json.loads(call.result)["message"]
