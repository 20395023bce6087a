"""The built-in tools, one module per app. A tool declared in one of them needs no other registration."""

from collections.abc import Mapping
from types import MappingProxyType

from etapp_langgraph.sandbox.api import Api
from etapp_langgraph.sandbox.apps import calendar, email, health, home, music, navigation, shopping, weather, web

BUILTIN_APIS: Mapping[str, Api] = MappingProxyType(
    {
        api.name: api
        for app in (calendar, email, health, music, navigation, shopping, home, weather, web)
        for api in vars(app).values()
        if isinstance(api, Api)
    }
)
