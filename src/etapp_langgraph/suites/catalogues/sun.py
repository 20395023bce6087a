"""When the sun rises and sets on a city's clock, to within a few minutes, and how high it climbs."""

import math
from dataclasses import dataclass
from datetime import date

from etapp_langgraph.suites.catalogues.cities import CityFacts

_HORIZON = math.radians(-0.833)  # Refraction and the sun's radius bring sunrise forward.
_CLEAR_SKY_UV_OVERHEAD = 11.5


@dataclass(frozen=True)
class Sun:
    rise: float
    """In hours after midnight, like `set`."""
    set: float
    clear_sky_uv: float


def sun_over(city: CityFacts, day: date) -> Sun:
    orbit = 2 * math.pi * (day.timetuple().tm_yday - 1) / 365
    declination = (
        0.006918
        - 0.399912 * math.cos(orbit)
        + 0.070257 * math.sin(orbit)
        - 0.006758 * math.cos(2 * orbit)
        + 0.000907 * math.sin(2 * orbit)
    )
    sundial_lead_minutes = 229.18 * (
        0.001868 * math.cos(orbit)
        - 0.032077 * math.sin(orbit)
        - 0.014615 * math.cos(2 * orbit)
        - 0.040849 * math.sin(2 * orbit)
    )
    noon = 12 + city.utc_offset + _is_daylight_saving(day) - city.longitude / 15 - sundial_lead_minutes / 60
    latitude = math.radians(city.latitude)
    cosine = (math.sin(_HORIZON) - math.sin(latitude) * math.sin(declination)) / (
        math.cos(latitude) * math.cos(declination)
    )
    half_day = math.degrees(math.acos(cosine)) / 15
    return Sun(noon - half_day, noon + half_day, _CLEAR_SKY_UV_OVERHEAD * math.cos(latitude - declination) ** 2.4)


def _is_daylight_saving(day: date) -> bool:
    return _first_sunday_from(date(day.year, 3, 8)) <= day < _first_sunday_from(date(day.year, 11, 1))


def _first_sunday_from(day: date) -> date:
    return day.replace(day=day.day + 6 - day.weekday())
