"""Hourly readings that follow a persona's sleep and workouts, and daily summaries computed from them."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import cast

from etapp_langgraph.schema.history import HealthSample, HealthSummary, Workout
from etapp_langgraph.suites.bundled.history.persona_spec import PersonaSpec, moment
from etapp_langgraph.suites.bundled.history.schedule import EFFORTS
from etapp_langgraph.suites.bundled.preferences import Activity

_HOUR = timedelta(hours=1)
_KM_PER_STEP = 0.00072
_KCAL_PER_STEP = 0.035
_RESTING_KCAL_PER_HOUR = 62
_SHORT_NIGHT_HOURS = 2.25
_EASY_MOODS = (("calm", 1), ("content", 1), ("focused", 2), ("cheerful", 1), ("focused", 2))
_HARD_MOODS = (("tired", 3), ("tense", 4), ("tense", 3))


def day_samples(spec: PersonaSpec, day: int, workouts: Sequence[Workout]) -> list[HealthSample]:
    """A reading on each hour. Its totals cover the day so far, and its heart rate the hour before."""
    rng = spec.rng(f"wearable/{day}")
    hard = day == spec.diary.hard_day
    resting = spec.preferences.health.resting_heart_rate
    fell_asleep, woke = _night(spec, day)
    next_sleep, _ = _night(spec, day + 1)
    todays = [workout for workout in workouts if workout.start_time.day == day]
    exercise_steps = sum(_cadence(workout) * workout.duration_minutes for workout in todays)
    goal = spec.preferences.health.step_goal
    everyday_steps = max(goal * 0.3, goal * (0.6 if hard else rng.uniform(0.75, 1.1)) - exercise_steps)
    steps_per_hour = everyday_steps / ((min(next_sleep, moment(day, "23:00")) - woke) / _HOUR)

    samples, steps, exercise_kcal = [], 0, 0.0
    for hour in range(24):
        now = datetime(2024, 9, day, hour)
        asleep = fell_asleep <= now < woke or now >= next_sleep
        rate = resting.min - 2 - 4 * rng.random() if asleep else rng.uniform(resting.min, resting.max)
        steps += round(_hours_within(now, woke, next_sleep) * steps_per_hour * (0.5 + rng.random()))
        exertion = 0.0
        for workout in todays:
            share = _hours_within(now, workout.start_time, workout.end_time)
            exertion += share
            steps += round(share * 60 * _cadence(workout))
            exercise_kcal += (workout.calories_burned or 0) * share * 60 / workout.duration_minutes
            rate += share * ((workout.average_heart_rate or rate) - rate)
        mood, stress = rng.choice(_HARD_MOODS if hard and now >= woke else _EASY_MOODS)
        if asleep or exertion > 0.25:
            mood, stress = ("resting", 1) if asleep else ("energized", 2)
        strain = round(3 * (stress - 2) + 14 * exertion - 6 * asleep + 6 * rng.random() - 2)
        systolic, diastolic = spec.diary.blood_pressure
        slept = now - next_sleep if now >= next_sleep else max(min(now, woke) - fell_asleep, timedelta())
        samples.append(
            HealthSample(
                timestamp=now,
                steps=steps,
                distance_travelled=round(steps * _KM_PER_STEP, 2),
                calories_burned=round(hour * _RESTING_KCAL_PER_HOUR + steps * _KCAL_PER_STEP + exercise_kcal),
                sleep_status="asleep" if asleep else "awake",
                sleep_hours=round(slept / _HOUR, 1),
                body_temperature=round(36.5 - 0.3 * asleep + 0.5 * exertion + 0.3 * rng.random(), 1),
                blood_pressure=f"{systolic + strain}/{diastolic + strain // 2}",
                heart_rate=round(rate),
                blood_oxygen_saturation=97 + int(3 * rng.random()) - asleep,
                mood=mood,
                stress_level=stress,
            )
        )
    return samples


def day_summary(spec: PersonaSpec, samples: Sequence[HealthSample]) -> HealthSummary:
    goals, last = spec.preferences.health, samples[-1]
    awake = [sample for sample in samples if sample.sleep_status == "awake"]
    rates = [sample.heart_rate or 0 for sample in samples]
    slept = max(sample.sleep_hours or 0 for sample in samples)
    stress = round(sum(sample.stress_level or 0 for sample in awake) / len(awake), 1)
    short_night = slept < goals.sleep_goal_hours - 1
    advice = {
        "Last night was well short of your sleep goal. Try an earlier night.": short_night,
        "Stress ran high. Set aside time to unwind.": stress > 2.5,
        "You ended the day under your step goal.": (last.steps or 0) < goals.step_goal,
    }
    return HealthSummary(
        date=last.timestamp.date(),
        activity={"steps": last.steps, "distance_km": last.distance_travelled, "calories": last.calories_burned},
        sleep={"hours": slept, "quality": "poor" if short_night else "good"},
        vital_signs={
            "average_heart_rate": round(sum(rates) / len(rates)),
            "min_heart_rate": min(rates),
            "max_heart_rate": max(rates),
        },
        mental_wellbeing={
            "main_mood": Counter(sample.mood for sample in awake).most_common(1)[0][0],
            "average_stress_level": stress,
        },
        recommendations=tuple(text for text, applies in advice.items() if applies) or ("All goals met. Keep it up.",),
    )


def _night(spec: PersonaSpec, day: int) -> tuple[datetime, datetime]:
    """When the sleep that ends on this day began and ended."""
    habits = spec.preferences.calendar
    woke, in_bed = moment(day, habits.wake_time), moment(day, habits.bedtime)
    if in_bed > woke:
        in_bed -= timedelta(days=1)
    lay_awake = _SHORT_NIGHT_HOURS if day == spec.diary.hard_day else spec.rng(f"night/{day}").uniform(0, 0.4)
    return in_bed + timedelta(minutes=round(lay_awake * 60)), woke


def _hours_within(now: datetime, start: datetime, end: datetime) -> float:
    """How much of the hour before `now` lies between `start` and `end`."""
    return max(0.0, (min(now, end) - max(now - _HOUR, start)) / _HOUR)


def _cadence(workout: Workout) -> int:
    return EFFORTS[cast(Activity, workout.activity_type)].steps_per_minute
