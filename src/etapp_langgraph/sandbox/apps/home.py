"""The smart home."""

from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from etapp_langgraph.errors import ToolError
from etapp_langgraph.sandbox.argument_types import UNITLESS, Celsius, Percent, synonyms
from etapp_langgraph.sandbox.cities import canonical_city
from etapp_langgraph.sandbox.decorator import sandbox_tool
from etapp_langgraph.sandbox.results import Noted
from etapp_langgraph.sandbox.world import World
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.devices import Device, Light, LightColor, Room, Thermostat

tool = partial(sandbox_tool, category="Smart home", preferences="smart_home_devices")

_WHOLE_HOME = ("all", "all rooms", "everywhere", "home", "house", "whole home", "whole house", "entire house")
_LEVELS = {"low": 1, "dim": 1, "medium": 2, "high": 3, "bright": 3}
# Until the thermostat is set, the air indoors follows the weather, a little warmer and damper.
_WARMER_INDOORS, _DAMPER_INDOORS = 2, 3
_WITHOUT_WEATHER = (21.0, 45)

Switch = Annotated[Literal["on", "off"], synonyms({"true": "on", "turn on": "on", "false": "off", "turn off": "off"})]
Place = Annotated[Literal["residence", Room], synonyms(dict.fromkeys(_WHOLE_HOME, "residence"))]
Brightness = Annotated[int, synonyms(_LEVELS), UNITLESS, Field(ge=1, le=3)]
Color = Annotated[LightColor, synonyms({"yellow white": "white-yellow"})]


@tool(
    writes=True, hints=("draw the blinds", "open or shut the shades", "let daylight in", "close the drapes for privacy")
)
def control_curtains_in_home(
    world: World, open: Annotated[bool, synonyms({"open": True, "close": False, "closed": False})]
) -> JsonDict:
    """Open or close the curtains."""
    return {"message": f"Curtains {'opened' if open else 'closed'}.", "state": _set(world, "curtains", open=open)}


@tool(writes=True, hints=("run a hot bath", "prepare a shower", "fill the tub for a soak", "drain the bath water"))
def control_bathtub_in_home(
    world: World,
    fill: Annotated[bool, synonyms({"fill": True, "drain": False})],
    water_level: Annotated[Percent, Field(ge=0, le=100)] | None = None,
    temperature: Annotated[Celsius, Field(ge=5, le=50)] | None = None,
    keep_temperature: bool = False,
) -> JsonDict:
    """Fill or drain the bathtub."""
    if not fill:
        drained = _set(world, "bathtub", filled=False, water_level=0.0, temperature=None, keep_temperature=False)
        return {"message": "Bathtub drained.", "state": drained}
    bathtub = _device(world, "bathtub")
    settings = {"water_level": getattr(bathtub, "water_level", None) or None}
    settings |= _given(water_level=water_level, temperature=temperature)
    filled = _set(world, "bathtub", filled=True, keep_temperature=keep_temperature, **settings)
    return {"message": "Bathtub filled.", "state": filled}


@tool(
    writes=True, hints=("put the kettle on", "hot water for tea or coffee", "heat drinking water", "make a warm drink")
)
def boil_water_in_home(
    world: World, temperature: Annotated[Celsius, Field(ge=20, le=100)], keep_temperature: bool = False
) -> JsonDict:
    """Heat water in the kettle."""
    kettle = _set(world, "kettle", temperature=temperature, keep_temperature=keep_temperature)
    return {"message": "Water heated.", "state": kettle}


@tool(
    writes=True,
    hints=("switch the lamps on or off", "dim or brighten a room", "warm cozy lighting", "change the light color"),
)
def control_light_in_home(
    world: World,
    action: Switch,
    location: Place,
    brightness: Brightness | None = None,
    color: Color | None = None,
) -> JsonDict:
    """Switch a room's lights; residence means every room."""
    lights = []
    for light in world.home:
        if isinstance(light, Light) and location in ("residence", light.location):
            look = {"brightness": brightness or light.brightness or 1, "color": color or light.color or "white"}
            lights.append(world.home.update(light, lit=action == "on", **(look if action == "on" else {})))
    return {"message": f"Lights {action}.", "state": lights}


@tool(
    writes=True,
    hints=(
        "adjust the thermostat",
        "turn on the air conditioning or heating",
        "make the house warmer or cooler",
        "run the humidifier",
        "climate control",
    ),
)
def set_temperature_and_humidity_in_home(
    world: World,
    temperature: Annotated[Celsius, Field(ge=10, le=35)] | None = None,
    humidity: Annotated[Percent, Field(ge=10, le=90)] | None = None,
) -> JsonDict:
    """Set the home's temperature, humidity or both."""
    if not (settings := _given(temperature=temperature, humidity=humidity)):
        raise ToolError("Give temperature (10 to 35 °C), humidity (10 to 90%) or both.")
    return {"message": "Thermostat set.", "state": _set(world, "thermostat", **settings)}


@tool(hints=("how warm or cold is it inside", "read the thermostat", "is the air indoors dry or damp", "room climate"))
def get_home_temperature_and_humidity(
    world: World, at_time: Annotated[datetime | None, "default now"] = None
) -> Noted[JsonDict]:
    """Read the indoor temperature (°C) and humidity (%)."""
    moment = min(at_time or world.now, world.now)
    temperature, humidity = _unregulated(world, moment)
    reading = {"at_time": moment, "temperature": temperature, "humidity": humidity}
    thermostat = _device(world, "thermostat")
    if isinstance(thermostat, Thermostat) and moment >= world.now.replace(second=0):
        reading |= _given(temperature=thermostat.temperature, humidity=thermostat.humidity)
    return Noted(
        reading, "Later readings do not exist yet; this is the current one." if at_time and at_time > moment else ""
    )


def _unregulated(world: World, moment: datetime) -> tuple[float, int]:
    city = canonical_city(world.persona.city, world.catalogues)
    day = world.catalogues.weather(city, moment.date()) if city in world.catalogues.weather_cities else None
    if day is None:
        return _WITHOUT_WEATHER
    hour = min(day.hours, key=lambda hour: abs(hour.hour - moment.hour), default=None)
    temperature, humidity = (
        (hour.temp_c, hour.humidity) if hour else ((day.min_temp_c + day.max_temp_c) / 2, day.humidity)
    )
    return round(temperature + _WARMER_INDOORS, 1), min(humidity + _DAMPER_INDOORS, 100)


def _device(world: World, name: str) -> Device:
    return next(row for row in world.home if row.device == name)


def _set(world: World, name: str, **settings: Any) -> Device:
    return world.home.update(_device(world, name), **settings)


def _given(**settings: float | None) -> JsonDict:
    return {name: value for name, value in settings.items() if value is not None}
