"""Finding the APIs that suit a request.

Overlapping apps describe one API alike, so a search finds an API and then offers every app that has it. Ranking the
apps' copies apart would cut the list at an arbitrary app, before the model had seen the user.
"""

from collections import defaultdict

from langchain_core.embeddings import Embeddings

from etapp_langgraph.spectrum.recorder import SpectrumTool
from etapp_langgraph.spectrum.toolbox import Function, Toolbox
from etapp_langgraph.tools.index import Hit, name_in_words
from etapp_langgraph.tools.retriever import ToolRetriever


def api_groups(toolbox: Toolbox) -> list[list[Function]]:
    """The functions, grouped by domain and API name."""
    groups = defaultdict(list)
    for function in toolbox.functions.values():
        groups[function.app.domain, function.api.name].append(function)
    return list(groups.values())


def search_texts(group: list[Function]) -> list[str]:
    texts = [f"{group[0].app.domain} {name_in_words(group[0].api.name)}"]
    for function in group:
        required = (each.description for each in function.api.parameters if each.source == "request")
        texts += [function.api.description, " ".join([function.api.description, *required])]
        texts.append(f"{function.app.name}: {function.app.description} {function.api.description}")
    return list(dict.fromkeys(texts))


class ApiSearch:
    def __init__(self, toolbox: Toolbox, embeddings: Embeddings | str | None) -> None:
        self._groups = {group[0].name: group for group in api_groups(toolbox)}
        tools = [
            SpectrumTool(
                name=name,
                description=group[0].api.description,
                args_schema=group[0].schema["function"]["parameters"],
                metadata={"hints": search_texts(group)},
            )
            for name, group in self._groups.items()
        ]
        self.retriever = ToolRetriever(tools=tools, embeddings=embeddings)

    def find(self, request: str, count: int) -> list[str]:
        return self._functions(self.retriever.search([request], count))

    async def afind(self, request: str, count: int) -> list[str]:
        return self._functions(await self.retriever.asearch([request], count))

    def _functions(self, hits: list[Hit]) -> list[str]:
        return sorted(function.name for hit in hits for function in self._groups[hit.tool.name])
