"""Invented weather for any date, drawn from each city's climate. The day's figures are those of its 24 hours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from etapp_langgraph.schema.catalogue import DayWeather, HourWeather
from etapp_langgraph.suites.catalogues.cities import CITY_NAMES, city_facts
from etapp_langgraph.suites.catalogues.data_files import Row, items, read_table
from etapp_langgraph.suites.catalogues.seeded_random import SeededRandom
from etapp_langgraph.suites.catalogues.sun import Sun, sun_over

# On these days the table says where it rains, so that the bundled suite meets wet and dry days in every city.
_WRITTEN_DAYS = (date(2024, 9, 1), date(2024, 9, 12))
_WARMEST_HOUR = 15
_THUNDER_ABOVE_C = 27
_HEAVY_RAIN_MM = 15
_DRY_SKIES = ("Sunny", "Sunny", "Partly cloudy", "Partly cloudy", "Cloudy")
_UV_SHARE = {"Sunny": 1.0, "Partly cloudy": 0.85, "Cloudy": 0.55}
_WET_UV_SHARE = 0.35


@dataclass(frozen=True)
class _Sky:
    condition: str
    chance_of_rain: int
    precipitation_mm: float = 0
    wet_hours: range = range(0)


@lru_cache(maxsize=1024)
def weather_in(city: str, day: date) -> DayWeather | None:
    """The weather on one day, or None for a city that is not bundled."""
    if city not in CITY_NAMES:
        return None
    climate = next(row for row in read_table("climate") if row["city"] == city)
    rng, sun = SeededRandom("weather", city, day.toordinal()), sun_over(city_facts(city), day)
    wet = _is_wet(climate, day, rng)
    low, high = _temperatures(climate, day, wet)
    sky = _wet_sky(low, high, rng) if wet else _dry_sky(rng)
    humidity = int(climate["humidity"]) + rng.whole(-6, 6) + (10 if wet else 0)
    hours = tuple(_hour(hour, low, high, humidity, sky, sun) for hour in range(24))
    return DayWeather(
        city=city,
        date=day,
        condition=sky.condition,
        min_temp_c=min(hour.temp_c for hour in hours),
        max_temp_c=max(hour.temp_c for hour in hours),
        chance_of_rain=max(hour.chance_of_rain for hour in hours),
        precipitation_mm=sky.precipitation_mm,
        humidity=round(sum(hour.humidity for hour in hours) / len(hours)),
        max_wind_kph=round(int(climate["wind_kph"]) * rng.between(0.7, 1.3) * (1.35 if wet else 1), 1),
        uv=round(sun.clear_sky_uv * _UV_SHARE.get(sky.condition, _WET_UV_SHARE)),
        sunrise=_clock(sun.rise),
        sunset=_clock(sun.set),
        hours=hours,
    )


def _is_wet(climate: Row, day: date, rng: SeededRandom) -> bool:
    if _WRITTEN_DAYS[0] <= day <= _WRITTEN_DAYS[1]:
        return str(day.day) in items(climate["wet_in_september_2024"])
    return rng.chance(int(items(climate["wet_days"])[day.month - 1]) / 30)


def _temperatures(climate: Row, day: date, wet: bool) -> tuple[float, float]:
    low, high = _normal(items(climate["lows"]), day), _normal(items(climate["highs"]), day)
    # Neighbouring days share draws, so that warm and cool spells last. Cold seasons swing more than hot ones.
    draws = (SeededRandom("spell", climate["city"], day.toordinal() - back).between(-1, 1) for back in range(3))
    spell = math.fsum(draws) * (1.5 + max(0, 25 - high) / 12)
    cloud_cooling = (high - low) * 0.3 if wet else 0
    return low + spell, high + spell - cloud_cooling


def _normal(monthly: Sequence[str], day: date) -> float:
    """Interpolate between monthly averages, each of which applies on the 15th."""
    distance = (day.day - 15) / 30
    neighbour = (day.month - 1 + (1 if distance > 0 else -1)) % 12
    return float(monthly[day.month - 1]) * (1 - abs(distance)) + float(monthly[neighbour]) * abs(distance)


def _dry_sky(rng: SeededRandom) -> _Sky:
    condition = rng.pick(_DRY_SKIES)
    return _Sky(condition, 0 if condition == "Sunny" else 5 * rng.whole(1, 3))


def _wet_sky(low: float, high: float, rng: SeededRandom) -> _Sky:
    millimetres = round(rng.between(2, 20), 1)
    if low + high < 0:
        condition = "Snow"
    elif high > _THUNDER_ABOVE_C and rng.chance(0.4):
        condition = "Rain and thunderstorms"
    else:
        condition = "Heavy rain" if millimetres > _HEAVY_RAIN_MM else "Rain"
    # It falls through most of the daytime, so that the forecast for the day and for an outing's hour agree.
    return _Sky(condition, 5 * rng.whole(14, 19), millimetres, range(rng.whole(4, 7), rng.whole(20, 23)))


def _hour(hour: int, low: float, high: float, humidity: int, sky: _Sky, sun: Sun) -> HourWeather:
    warmth = _warmth(hour, coldest_hour=int(sun.rise))
    temp_c = round(low + (high - low) * warmth, 1) + 0.0  # Adding zero turns -0.0 into 0.0.
    if hour in sky.wet_hours:
        middle = sky.wet_hours[len(sky.wet_hours) // 2]
        condition, chance = _falling(sky.condition, temp_c), sky.chance_of_rain - abs(hour - middle)
    elif sky.wet_hours:
        condition, chance = "Cloudy", 20
    else:
        night = not sun.rise <= hour <= sun.set
        condition, chance = "Clear" if night and sky.condition == "Sunny" else sky.condition, sky.chance_of_rain
    return HourWeather(
        hour=hour,
        temp_c=temp_c,
        humidity=min(100, round(humidity + 24 * (0.5 - warmth))),
        condition=condition,
        chance_of_rain=chance,
    )


def _falling(condition: str, temp_c: float) -> str:
    """An hour that is too cold for the day's rain, or too mild for its snow, gets sleet."""
    return "Sleet" if (temp_c > 2 if condition == "Snow" else temp_c < 0) else condition


def _warmth(hour: int, coldest_hour: int) -> float:
    """From 0 at dawn up to 1 in mid-afternoon, and slowly down again."""
    rising_hours, since_coldest = _WARMEST_HOUR - coldest_hour, (hour - coldest_hour) % 24
    if since_coldest <= rising_hours:
        return (1 - math.cos(math.pi * since_coldest / rising_hours)) / 2
    return (1 + math.cos(math.pi * (since_coldest - rising_hours) / (24 - rising_hours))) / 2


def _clock(hours: float) -> str:
    hour, minute = divmod(round(hours * 60), 60)
    return f"{hour:02}:{minute:02}"
