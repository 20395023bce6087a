"""Writes a tiny clone in the ETAPP release's layout. Its person and rows are made up."""

import json
import pickle

ALARMS = "database/Calendar/alarms/alarms_Odile_Varga.csv"
EVENTS = "database/Calendar/events/events_Odile_Varga.csv"
EMAILS = "database/Email/emails_Odile_Varga.csv"
SUMMARIES = "database/Health/Health_summary_records_Odile_Varga.csv"
CART = "database/Shopping/carts_Odile_Varga.csv"
LODGING = "database/Navigation/accommodations/clean_accommodations_2022_revise.csv"
INSTRUCTIONS = "data/instruction/instruction.json"
PROFILES = "profile/profiles.json"
PREFERENCES = "profile/concrete_profile/profile_Odile_Varga.json"
WEATHER = "database/Weather/weather_new.pkl"
NEWS = "database/Web_Browsing/news_data.pkl"


def header(words):
    return ",".join(word.replace("+", " ") for word in words.split()) + "\n"


TABLES = {
    EVENTS: header("id title description start_time end_time reminder")
    + '2031031200002,Dentist,"Molar, left",2031-03-12 14:00:00,2031-03-12 15:00:00,None\n\n'
    + "2031031100001,Pottery,Café glaze,2031-03-11 18:00:00,2031-03-11 19:00:00,2031-03-11 17:45:00",
    ALARMS: header("id alarm_time message")
    + '1,2031-03-11 07:00:00,"Feed the newt.""\n2,2031-03-12 07:00:00,"Say ""hi"""\n3,2031-03-13 07:00:00,""\n',
    EMAILS: header("id sender receiver subject content timestamp status read_status attachments")
    + '5,ines@example.org,Odile_Varga@mail.com,Kiln,"Hot.\\nVery.",2031-03-12 06:00:00,Sent,Unread,\n'
    + "5,Odile_Varga@mail.com,ines@example.org,Kiln?,Is it on?,2031-03-11 06:00:00,Received,Read,/kiln.png\n",
    "database/Health/Health_records_Odile_Varga.csv": header(
        "timestamp steps distance_travelled calories_burned sleep_status sleep_hours body_temperature "
        "blood_pressure heart_rate blood_oxygen_saturation mood stress_level"
    )
    + "2031-03-12 07:00:00,41,0.03,2.5,awake,6.5,36.2,101/66,57,97,wistful,2\n",
    SUMMARIES: header("date activity sleep vital_signs mental_wellbeing recommendations")
    + "2031-03-11 00:00:00,{'total_steps': 77},{},{},{},['Nap.']\r\n",
    "database/Health/Workout_records_Odile_Varga.csv": header(
        "Activity+Type Start+Time End+Time Duration Average+Heart+Rate Maximum+Heart+Rate Calories+Burned "
        "Exercise+Effect+Analysis System+Suggestion Average+Pace Cadence Route Speed+Curve Heart+Rate+Curve "
        "Breathing+Rate Relaxation+State Pose+Count Focus+Area Distance Average+Speed Elevation+Gain"
    )
    + 'Rowing,2031-03-11 07:00:00,2031-03-11 07:20:00,20,121,144,99,Fine,Row,,,,," ""Wavy""",,,Arms,,2.5,,\n',
    "database/Music/favorites_Odile_Varga.csv": header("id music_type title artist") + "1,folk,1066,The Tin Herons\n",
    CART: header("id asin product_title product_price quantity category") + "1,OLD1,Clay apron,USD 20.50,1,Crafts\n",
    LODGING: ","
    + header("NAME room+type price minimum+nights review+rate+number house_rules maximum+occupancy city")
    + '0,"Loft\nby the weir",Attic,80.0,2.0,4.0,No drums & No geese,2,Boston\n1,,Shed,,,,,1,Boston\n',
    "database/Navigation/attractions/attractions.csv": header("Name Latitude Longitude Address Phone Website City")
    + "Reed Marsh,42.5,-71.25,1 Reed Way,Unknown,Unknown,Boston\n",
}

INSTRUCTION = {
    "timestamp": "2031-03-12 7:45:00",
    "query": "Spend $5 or $budget on a song.",
    "keypoint for personal": ["Start it with 'play_music'."],
    "keypoint for proactive": ["Be kind."],
    "available_tools_name": ["play_music", "play_music"],
    "location": "Home",
}
DOCUMENTS = {
    INSTRUCTIONS: [INSTRUCTION, INSTRUCTION | {"query": "Again."}],
    PROFILES: {"Odile Varga": {"DemographicData": {"BasicInformation": {"Location": "Boston"}}}},
    PREFERENCES: {"music": {"MusicPreferences": {"FrequentlyPlayedTracks": ["Gravel Waltz - Ida Quill"]}}},
}

SKY = {"condition": {"text": "Hazy"}}
DAY = dict.fromkeys(
    (
        "mintemp_c",
        "maxtemp_c",
        "daily_chance_of_rain",
        "totalprecip_mm",
        "avghumidity",
        "maxwind_kph",
        "uv",
        "avgvis_km",
    ),
    4,
)
FORECAST = {
    "day": DAY | SKY,
    "astro": {"sunrise": "06:01 AM", "sunset": "05:45 PM", "moon_phase": "Full"},
    "hour": [{"time": "2031-03-12 07:00", "temp_c": 3.5, "humidity": 60, "chance_of_rain": 0, **SKY}],
}
STORY = {"title": "Newt wins", "source": "Wire", "url": "", "summary": "It swam.", "date": "2031-03-10"}
PICKLES = {
    WEATHER: {"Boston": {"2031-03-12": {"forecast": {"forecastday": [FORECAST]}}}},
    NEWS: [{"category": "hot", "news": [STORY]}],
}


def write(root, name, content):
    path = root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def write_release(root):
    for name, text in TABLES.items():
        write(root, name, text)
    for name, document in DOCUMENTS.items():
        write(root, name, json.dumps(document, indent=1))
    for name, content in PICKLES.items():
        write(root, name, pickle.dumps(content))
    return root
