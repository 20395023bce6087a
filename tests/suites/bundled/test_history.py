"""A persona's apps agree with each other and with the profile."""

import re
import subprocess
import sys
from datetime import timedelta
from hashlib import sha256
from itertools import pairwise

import pytest

from etapp_langgraph.suites.bundled.history.persona_spec import DAYS, moment
from etapp_langgraph.suites.bundled.personas import bundled_persona_specs, bundled_personas
from etapp_langgraph.suites.catalogues import bundled_catalogues

# Tasks add their own events here, from Friday on.
FREE_SLOTS = [("11:00", "12:00"), ("14:00", "16:00"), ("18:30", "20:00")]


@pytest.fixture(params=bundled_persona_specs(), ids=lambda spec: spec.name)
def spec(request):
    return request.param


@pytest.fixture
def history(spec):
    return next(persona.history for persona in bundled_personas() if persona.name == spec.name)


def during(history, day, start, end):
    return [e.title for e in history.events if e.start_time < moment(day, end) and e.end_time > moment(day, start)]


def test_every_day_has_rows_in_every_app(history):
    for day in DAYS:
        assert 1 <= sum(event.start_time.day == day for event in history.events) <= 4
        assert sum(alarm.alarm_time.day == day for alarm in history.alarms) >= 2
        assert sum(email.timestamp.day == day for email in history.emails) >= 2
        assert sum(sample.timestamp.day == day for sample in history.health) == 24
    assert [summary.date.day for summary in history.health_summaries] == list(DAYS)


def test_the_calendar_has_no_clash_and_leaves_room(spec, history):
    assert all(first.end_time <= second.start_time for first, second in pairwise(history.events))
    protected = spec.preferences.calendar.protected_hours
    assert [title for day in DAYS for title in during(history, day, protected.min, protected.max)] == []
    assert [title for day in DAYS[5:] for slot in FREE_SLOTS for title in during(history, day, *slot)] == []


def test_nothing_happens_during_sleep(history):
    asleep = {sample.timestamp for sample in history.health if sample.sleep_status == "asleep"}
    doings = [event.start_time for event in history.events]
    doings += [alarm.alarm_time for alarm in history.alarms]
    doings += [email.timestamp for email in history.emails if email.status == "Sent"]
    for when in doings:
        hour = when.replace(minute=0)
        assert not {hour, hour + timedelta(hours=1)} <= asleep
    assert not any(11 <= when.hour <= 20 for when in asleep)
    for earlier, later in pairwise(history.health):
        if {earlier.timestamp, later.timestamp} <= asleep and later.timestamp.hour:
            assert later.steps == earlier.steps


def test_workouts_follow_preferences_and_show_in_calendar_and_pulse(spec, history):
    health = spec.preferences.health
    booked = {(event.start_time, event.end_time) for event in history.events}
    assert {workout.activity_type for workout in history.workouts} == set(health.activities)
    for workout in history.workouts:
        assert (workout.start_time, workout.end_time) in booked
        assert health.workout_minutes.min <= workout.duration_minutes <= health.workout_minutes.max
        assert health.workout_hours.min <= f"{workout.start_time:%H:%M}"
        assert f"{workout.end_time:%H:%M}" <= health.workout_hours.max
        until = workout.end_time + timedelta(hours=1)
        peak = max(s.heart_rate for s in history.health if workout.start_time < s.timestamp < until)
        assert sum(dict(health.resting_heart_rate).values()) / 2 < peak <= workout.maximum_heart_rate


def test_summaries_match_the_hours_and_the_goals(spec, history):
    health = spec.preferences.health
    for summary in history.health_summaries:
        hours = [sample for sample in history.health if sample.timestamp.date() == summary.date]
        steps = [sample.steps for sample in hours]
        assert steps == sorted(steps)
        assert 0.4 * health.step_goal < summary.activity["steps"] == steps[-1] < 1.4 * health.step_goal
        assert summary.vital_signs["max_heart_rate"] == max(sample.heart_rate for sample in hours)
        hard = summary.date.day == spec.diary.hard_day
        assert (summary.sleep["quality"] == "poor") == hard
        assert (summary.mental_wellbeing["average_stress_level"] > 2.5) == hard


def test_mail_names_real_contacts_and_events(spec, history):
    contacts = {contact.email for _, contact in spec.preferences.email.contacts}
    assert contacts <= {email.sender for email in history.emails if email.timestamp.day <= 5}
    assert {email.receiver for email in history.emails if email.status == "Sent"} <= contacts
    assert all(re.search(r"[@.]example\.(com|net|org)$", email.sender) for email in history.emails)
    text = " ".join(email.content for email in history.emails)
    mentioned = {moment(int(day), clock) for day, clock in re.findall(r"September (\d) at (\d\d:\d\d)", text)}
    assert len(mentioned) >= 2
    assert mentioned <= {event.start_time for event in history.events}
    assert "{" not in text


def test_favorites_span_their_genres_and_moods(spec, history):
    taste = spec.preferences.music
    by_name = {(song.title, song.artist): song for song in bundled_catalogues().songs}
    songs = [by_name[favorite.title, favorite.artist] for favorite in history.favorites]
    assert {song.genre for song in songs} == set(taste.genres.model_dump().values())
    assert {song.energy for song in songs} == {"calm", "steady", "lively"}
    assert taste.explicit_lyrics or not any(song.explicit for song in songs)


def test_the_cart_respects_diet_allergies_and_budget(spec, history):
    by_id = {product.product_id: product for product in bundled_catalogues().products}
    assert len(history.cart) == 3
    for product in (by_id[item.product_id] for item in history.cart):
        assert product.price <= spec.preferences.shopping.max_item_price
        assert not set(product.allergens) & set(spec.profile.allergies)
        assert product.category != "groceries" or set(spec.profile.diets) <= set(product.diets)


def test_another_process_builds_the_same_bytes():
    code = (
        "from etapp_langgraph.suites.bundled.personas import bundled_personas; from hashlib import sha256;"
        "print(sha256(''.join(p.model_dump_json() for p in bundled_personas()).encode()).hexdigest())"
    )
    theirs = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert theirs.strip() == sha256("".join(p.model_dump_json() for p in bundled_personas()).encode()).hexdigest()
