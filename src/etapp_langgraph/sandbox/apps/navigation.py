"""Places and flights."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.argument_types import City
from etapp_langgraph.sandbox.cities import require_city
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.results import Noted
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.catalogue import Accommodation, Attraction, Flight, Restaurant

tool = partial(sandbox_tool, category="Navigation", preferences="navigation")


@tool(hints=("book a hotel", "where to stay overnight", "lodging for a trip", "rent a room, hostel or apartment"))
def find_accommodations(world: World, city: City) -> Sequence[Accommodation]:
    """List places to stay in a city, with nightly prices."""
    require_city(city, world.catalogues.accommodations, "list of accommodations")
    return world.catalogues.accommodations[city]


@tool(
    hints=(
        "things to do and see",
        "sightseeing, landmarks and tourist spots",
        "a nearby park for a walk or picnic",
        "museums and galleries to visit",
        "ideas for a day trip or outing",
    )
)
def find_attractions(world: World, city: City) -> Sequence[Attraction]:
    """List a city's sights, parks and museums."""
    require_city(city, world.catalogues.attractions, "list of attractions")
    return world.catalogues.attractions[city]


@tool(hints=("where to eat", "a place for lunch or dinner", "dining out by cuisine", "cafes and food nearby"))
def find_restaurants(world: World, city: City) -> Sequence[Restaurant]:
    """List a city's restaurants, with cuisines and prices."""
    require_city(city, world.catalogues.restaurants, "list of restaurants")
    return world.catalogues.restaurants[city]


@tool(hints=("plane tickets", "fly to another city", "airfare and airline departures", "travel by air for a trip"))
def find_flight(world: World, origin_city: City, destination_city: City, departure_date: date) -> Noted[list[Flight]]:
    """List flights between two cities on a date."""
    for city in (origin_city, destination_city):
        require_city(city, world.catalogues.flight_cities, "airport")
    if origin_city == destination_city:
        raise ToolError(f"origin_city and destination_city are both {origin_city}. Give two different cities.")
    if departure_date < world.now.date():
        raise ToolError(f"departure_date {departure_date} has passed. Today is {world.now.date()}.")
    flights = world.catalogues.flights(origin_city, destination_city, departure_date)
    ahead = sorted((f for f in flights if f.departure_time >= world.now), key=lambda flight: flight.departure_time)
    gone = len(flights) - len(ahead)
    return Noted(ahead, f"{gone} of the day's flights have already left." if gone else "")
