"""The stand-ins against the real toolkits. Their Google client is given a mock transport, so it reaches no server."""

import base64
import json
from datetime import datetime

import pytest
from googleapiclient.discovery import build
from googleapiclient.http import HttpMockSequence
from langchain.agents import create_agent
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_google_community import CalendarToolkit, GmailToolkit

from etapp_langgraph import AgentAdapter, EtappError, ToolError, evaluate, google_stand_ins, load_suite, plan_evaluation
from etapp_langgraph.integrations.google.gmail_query import mail_matches, parse_query
from tests.support.models import ScriptedModel

LUNCH = {"summary": "Lunch", "start_datetime": "2024-09-20 12:00:00", "end_datetime": "2024-09-20 13:00:00"}
LUNCH |= {"timezone": "America/Chicago"}
DAY = {"calendars_info": '[{"id": "primary"}]', "min_datetime": "2024-09-20 00:00:00"}
DAY |= {"max_datetime": "2024-09-21 00:00:00"}
MAIL = {"message": "Hello.", "to": ["ivo@example.com"], "subject": "Hi"}


def real_tools(*replies):
    http = HttpMockSequence([({"status": "200"}, json.dumps(reply)) for reply in replies])
    calendar = CalendarToolkit(api_resource=build("calendar", "v3", http=http, static_discovery=True))
    gmail = GmailToolkit(api_resource=build("gmail", "v1", http=http, static_discovery=True))
    return {tool.name: tool for tool in [*calendar.get_tools(), *gmail.get_tools()]}


@pytest.fixture
def sandbox():
    suite = load_suite()
    return suite.sandbox(suite.personas[0], "2024-09-08 12:00:00")


@pytest.fixture
def call(sandbox):
    tools = {tool.name: tool for tool in google_stand_ins(real_tools().values(), sandbox=sandbox)}
    yield lambda name, **args: tools[name].invoke(args)
    assert sandbox.fault is None


def test_every_tool_of_both_toolkits_has_a_stand_in_with_the_same_schema():
    real = list(real_tools().values())
    assert list(map(convert_to_openai_tool, google_stand_ins(real))) == list(map(convert_to_openai_tool, real))


def test_another_tool_of_the_same_name_is_not_mapped():
    with pytest.raises(EtappError, match="None of these tools"):
        google_stand_ins([tool("search_events", description="Find concerts.")(lambda city: city)])


def shape(value):
    if isinstance(value, list):
        return [shape(value[0])]
    return {key: shape(item) for key, item in value.items()} if isinstance(value, dict) else type(value)


def test_results_have_the_form_of_the_real_tools(call):
    who, when = {"email": "a@example.com"}, {"dateTime": "2024-09-20T12:00:00"}
    event = {
        "id": "1",
        "htmlLink": "link",
        "summary": "s",
        "creator": who,
        "organizer": who,
        "start": when,
        "end": when,
    }
    raw = base64.urlsafe_b64encode(b"Subject: s\nFrom: f\n\nbody").decode()
    message, brief = {"raw": raw, "threadId": "1", "snippet": "s"}, {"id": "1", "snippet": "s"}
    calendars = {"items": [{"id": "1", "summary": "s", "timeZone": "UTC"}]}
    for name, args, replies in [
        ("create_calendar_event", LUNCH, [event]),
        ("search_events", DAY, [{"items": [event]}]),
        ("update_calendar_event", {"event_id": "15", "summary": "Brunch"}, [event, event]),
        ("delete_calendar_event", {"event_id": "1"}, [{}]),
        ("get_current_datetime", {}, [calendars]),
        ("get_calendars_info", {}, [calendars]),
        ("send_gmail_message", MAIL, [brief]),
        ("create_gmail_draft", MAIL, [brief]),
        ("search_gmail", {"query": "in:inbox"}, [{"messages": [brief]}, message]),
        ("search_gmail", {"query": "a", "resource": "threads"}, [{"threads": [brief]}, {"messages": [brief]}]),
        ("get_gmail_message", {"message_id": "1"}, [message]),
        ("get_gmail_thread", {"thread_id": "1"}, [{**brief, "messages": [brief]}]),
    ]:
        real, ours = real_tools(*replies)[name].invoke(args), call(name, **args)
        assert shape(ours) == shape(real), name
        assert not isinstance(real, str) or ours.split(":")[0] == real.split(":")[0], name


def test_an_event_keeps_its_times_reminder_place_and_guests(call, sandbox):
    extras = {"reminders": [{"method": "popup", "minutes": 35}], "location": "Cafe", "attendees": ["ivo@example.com"]}
    call("create_calendar_event", **LUNCH, **extras)
    (change,) = sandbox.changes()
    assert (change.row["start_time"], change.row["reminder"]) == ("2024-09-20 12:00:00", "2024-09-20 11:25:00")
    assert change.row["description"] == "Location: Cafe\nGuests: ivo@example.com"
    assert [event["summary"] for event in call("search_events", **DAY, query="cafe")] == ["Lunch"]
    assert call("search_events", **DAY | {"min_datetime": "2024-09-20 13:00:00"}) == []
    assert call("get_current_datetime").endswith("2024-09-08 12:00:00")


def test_an_update_moves_the_reminder_too_and_a_refused_one_loses_nothing(call, sandbox):
    call("create_calendar_event", **LUNCH, reminders=True)
    later = {"start_datetime": "2024-09-20 14:00:00", "end_datetime": "2024-09-20 15:00:00"}
    call("update_calendar_event", event_id="15", **later)
    assert [change.row["reminder"] for change in sandbox.changes()] == ["2024-09-20 13:30:00"]
    call("create_calendar_event", **LUNCH | {"summary": "Walk"})
    assert "overlaps" in call("update_calendar_event", event_id="17", **later)
    assert [(change.row["title"], change.row["start_time"][11:13]) for change in sandbox.changes()] == [
        ("Lunch", "14"),
        ("Walk", "12"),
    ]


def test_an_event_that_has_ended_is_not_lost_by_an_update(call, sandbox):
    assert "has ended" in call("update_calendar_event", event_id="1", summary="Renamed")
    assert sandbox.changes() == []


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("create_calendar_event", LUNCH | {"start_datetime": "noonish"}),
        ("create_calendar_event", LUNCH | {"reminders": [{"method": "popup"}]}),
        ("create_calendar_event", LUNCH | {"reminders": [{"minutes": 1e18}]}),
        ("search_events", DAY | {"max_datetime": ""}),
        ("delete_calendar_event", {"event_id": "abc"}),
        ("move_calendar_event", {"event_id": "1", "origin_calendar_id": "a", "destination_calendar_id": "b"}),
        ("send_gmail_message", MAIL | {"to": []}),
        ("search_gmail", {"query": "after:yesterday"}),
        ("get_gmail_message", {"message_id": "999"}),
    ],
)
def test_a_models_bad_value_is_refused_and_is_no_fault(call, sandbox, name, args):
    assert json.loads(call(name, **args))["status"] == "error"
    assert sandbox.changes() == []


def test_mail_goes_to_every_recipient_and_a_draft_goes_to_nobody(call, sandbox):
    call("create_gmail_draft", **MAIL)
    call("send_gmail_message", **MAIL, cc="Ana <ana@example.com>")
    assert [change.row["receiver"] for change in sandbox.changes()] == ["ivo@example.com, ana@example.com"]
    (found,) = call("search_gmail", query="to:ana@example.com in:sent")
    assert call("get_gmail_message", message_id=found["id"])["body"] == "Hello."


@pytest.mark.parametrize(
    ("hit", "miss"),
    [
        ("from:amy to:me", "from:me"),
        ("from:bob OR from:amy budget", "from:bob OR from:amy lunch"),
        ('"third quarter" -lunch', '"quarter third"'),
        ("subject:(budget plan)", "subject:(budget quarter)"),
        ("{lunch budget}", "-{lunch budget}"),
        ("is:unread in:inbox is:important", "is:read"),
        ("newer_than:2d after:2024/9/7", "newer_than:1d"),
        ("before:2024-09-08 older_than:1d", "before:2024/09/07"),
        ("has:attachment filename:pdf", "filename:xlsx"),
        ("(budget", "in:spam"),
    ],
)
def test_gmails_search_language(hit, miss):
    mail = {"sender": "amy@example.com", "receiver": "me@example.org", "subject": "Budget plan"}
    mail |= {"content": "The third quarter.", "timestamp": "2024-09-07 09:00:00", "attachments": ["plan.pdf"]}
    mail |= {"status": "Received", "read_status": "Unread"}
    now = datetime(2024, 9, 8, 12)
    assert [mail_matches(mail, parse_query(query), now, "me@example.org") for query in (hit, miss)] == [True, False]


def test_a_huge_query_is_refused():
    with pytest.raises(ToolError, match="more than 100 terms"):
        parse_query("(" * 5000)


def as_google(name, args):
    """A reference solution's call, as an agent on Google's tools would make it."""
    if name == "add_event_in_calendar":
        event = {"summary": args["title"], "description": args["description"], "timezone": "UTC"}
        event |= {"start_datetime": args["start_time"], "end_datetime": args["end_time"]}
        if args.get("reminder"):
            lead = datetime.fromisoformat(args["start_time"]) - datetime.fromisoformat(args["reminder"])
            event["reminders"] = [{"method": "popup", "minutes": lead.total_seconds() / 60}]
        return "create_calendar_event", event
    if name == "delete_event_in_calendar":
        return "delete_calendar_event", {"event_id": str(args["event_id"])}
    if name == "send_email":
        return "send_gmail_message", {"to": args["receiver"], "subject": args["subject"], "message": args["content"]}
    if "calendar" in name:
        return "search_events", DAY | {"min_datetime": "2024-09-01 00:00:00"}
    return "search_gmail", {"query": "in:inbox"}


@pytest.mark.filterwarnings("ignore::etapp_langgraph.RunWarning")
def test_every_task_that_is_kept_can_be_passed_through_the_stand_ins(tmp_path):
    tools = {each.name: each for each in google_stand_ins(real_tools().values())}
    solved = {
        episode.case_id: episode
        for episode in evaluate(
            "reference", covers=["Calendar", "Email"], personas="Jun Takeda", out=tmp_path / "reference"
        ).episodes()
    }

    def solve(case_id):
        for made in solved[case_id].tool_calls:
            name, args = as_google(made.name, made.args)
            tools[name].invoke(args)
        return solved[case_id].answer

    kept = plan_evaluation(
        create_agent(ScriptedModel([""]), list(tools.values())), personas="Jun Takeda"
    ).benchmark.cards
    agent = AgentAdapter(RunnableLambda(solve), input=lambda given: given.case_id, output=str)
    run = evaluate(agent, tasks=[card.task_id for card in kept], personas="Jun Takeda", out=tmp_path / "google")
    assert [(v.case_id, mark.evidence) for v in run.verdicts() for mark in v.marks if mark.mark < 2] == []
    assert run.summary["scored"] == len(kept) >= 8
