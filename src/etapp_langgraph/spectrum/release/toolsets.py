"""The release's toolsets, with types taken from the argument names and domains that the files do not give."""

import re

from etapp_langgraph.spectrum.data import App, AppApi, AppParameter, Source, Split, Toolset, ValueType
from etapp_langgraph.spectrum.matching import allowed_values, is_number
from etapp_langgraph.spectrum.release.faults import Finding, Kind
from etapp_langgraph.spectrum.release.files import RawApi, RawApp

OTHER_DOMAIN = "other"
_DOMAINS = {
    "delivery": ("Cainiao Guoguo",),
    "entertainment": ("Maoyan", "Damai"),
    "finance": ("Bank", "Tonghuashun"),
    "grocery": ("Freshippo", "Duoduo Maicai"),
    "health": ("Ping An Health", "Keep"),
    "knowledge": ("Xiaohongshu", "Zhihu", "Dedao"),
    "news": ("Toutiao", "Weibo", "Hupu"),
    "shopping": ("Pinduoduo", "Tmall", "Poizon", "Vipshop", "Xianyu"),
    "travel": ("Baidu_Maps", "Didi_Chuxing", "Ctrip"),
}
_TYPES: dict[str, ValueType] = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}
_KEY = re.compile(r"\s*(.*?)\s*(?:\((\w*)\))?\s*", re.S)
_BOUNDS = re.compile(r"\[-?\d+, *-?\d+\]")


def domain_of(app: str) -> str:
    return next((domain for domain, apps in _DOMAINS.items() if app in apps), OTHER_DOMAIN)


def convert_toolset(raw: dict[str, RawApp], split: Split, findings: list[Finding]) -> Toolset:
    """Irregularities are appended to `findings`."""
    apps = []
    for name, app in raw.items():
        place = f"{split} toolset: {name}"
        if domain_of(name) == OTHER_DOMAIN:
            findings.append((Kind.UNKNOWN_APP, place))
        apis = tuple(_api(key, api, f"{place}.{key}", findings) for key, api in app.apis.items())
        apps.append(App(name=name, domain=domain_of(name), description=app.desc, policies=tuple(app.policy), apis=apis))
    return Toolset(apps=tuple(apps))


def _api(name: str, raw: RawApi, place: str, findings: list[Finding]) -> AppApi:
    groups: dict[Source, dict[str, str]] = {
        "request": raw.required_arguments,
        "profile": raw.personalized_arguments,
        "environment": raw.environmental_arguments,
    }
    parameters: dict[str, AppParameter] = {}
    for source, arguments in groups.items():
        for key, description in arguments.items():
            parameter, fault = _parameter(key, description, source)
            parameters.setdefault(parameter.name, parameter)
            if fault:
                findings.append((fault, f"{place}: {key}"))
    return AppApi(name=name, description=raw.desc, parameters=tuple(parameters.values()))


def _parameter(key: str, description: str, source: Source) -> tuple[AppParameter, Kind | None]:
    parts = _KEY.fullmatch(key)
    assert parts, "every part of the pattern is optional"
    name, written_type = parts.groups()
    is_range = _BOUNDS.search(description) is not None
    parameter = AppParameter(
        name=name,
        type=_TYPES.get(written_type, "string"),
        description=description,
        source=source,
        item_type="number" if is_range else "string",
        ordered=is_range,
        exact_case=name.endswith("Id"),
    )
    if written_type not in _TYPES:
        return parameter, Kind.UNKNOWN_TYPE
    if parameter.type in ("integer", "number") and not all(map(is_number, allowed_values(parameter))):
        return parameter.model_copy(update={"type": "string"}), Kind.CONTRARY_TYPE
    return parameter, None
