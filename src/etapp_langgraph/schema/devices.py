"""The rows of the home's devices and of the music player. A setting is None until a call sets it."""

from typing import Literal, get_args

from etapp_langgraph.schema.base import Data

Room = Literal["kitchen", "dining room", "living room", "bedroom", "bathroom"]
LightColor = Literal["white", "yellow", "white-yellow"]


class Curtains(Data):
    device: Literal["curtains"] = "curtains"
    open: bool | None = None


class Bathtub(Data):
    device: Literal["bathtub"] = "bathtub"
    filled: bool | None = None
    water_level: float | None = None
    temperature: float | None = None
    keep_temperature: bool | None = None


class Kettle(Data):
    device: Literal["kettle"] = "kettle"
    temperature: float | None = None
    keep_temperature: bool | None = None


class Thermostat(Data):
    device: Literal["thermostat"] = "thermostat"
    temperature: float | None = None
    humidity: float | None = None


class Light(Data):
    device: Literal["light"] = "light"
    location: Room
    lit: bool | None = None
    brightness: int | None = None
    color: LightColor | None = None


Device = Curtains | Bathtub | Kettle | Thermostat | Light
DEVICES: tuple[Device, ...] = (
    Curtains(),
    Bathtub(),
    Kettle(),
    Thermostat(),
    *(Light(location=room) for room in get_args(Room)),
)


class Playback(Data):
    title: str
    artist: str
    genre: str = ""
    energy: str | None = None
    explicit: bool | None = None
    favorite: bool
    volume_level: int
