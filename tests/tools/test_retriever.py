import asyncio
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import mean

import pytest
import yaml
from langchain_core.tools import tool

from etapp_langgraph.errors import EtappError, ModelSetupError
from etapp_langgraph.tools import EpisodeContext, ToolRetriever
from tests.support.contexts import WordEmbeddings, small_sandbox


def best(retriever, query):
    return [document.metadata["name"] for document in retriever.invoke(query)]


def embedded_by_a_new_retriever(folder, model="words"):
    embeddings = WordEmbeddings(model)
    assert best(ToolRetriever(embeddings=embeddings, cache_dir=folder), "kettle")[0] == "boil_water_in_home"
    return len(embeddings.texts)


def test_texts_and_queries_are_embedded_once_for_each_model(tmp_path):
    everything = embedded_by_a_new_retriever(tmp_path)
    assert everything > 2 * 33
    assert [embedded_by_a_new_retriever(tmp_path, model) for model in ("words", "other")] == [0, everything]


def test_a_model_with_no_name_is_never_taken_for_another(tmp_path):
    assert embedded_by_a_new_retriever(tmp_path, None) == embedded_by_a_new_retriever(tmp_path, None) > 0


def spoil_a_vector(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(length(vector))")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"junk" * 999),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        spoil_a_vector,
    ],
)
def test_a_damaged_cache_is_rebuilt(tmp_path, damage):
    everything = embedded_by_a_new_retriever(tmp_path)
    damage(tmp_path / "embeddings.sqlite")
    assert [embedded_by_a_new_retriever(tmp_path) for _ in range(2)] == [everything, 0]


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert embedded_by_a_new_retriever(tmp_path / "file" / "cache") > 0


def test_many_retrievers_can_fill_one_cache_at_once(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(embedded_by_a_new_retriever, [tmp_path] * 4))
    assert embedded_by_a_new_retriever(tmp_path) == 0


def test_a_users_own_tools_are_indexed_with_their_hints():
    @tool
    def feedCat(grams: int):
        """Fill the bowl."""

    @tool
    def lock_door():
        """Turn the key."""

    lock_door.metadata = {"hints": ["secure the house"]}
    retriever = ToolRetriever(tools=[lock_door, feedCat], embeddings=WordEmbeddings())
    assert (best(retriever, "secure")[0], best(retriever, "cat")[0]) == ("lock_door", "feedCat")
    assert best(retriever, "zebra") == ["feedCat", "lock_door"], "a tie goes by name"
    assert "grams" in retriever.entries["feedCat"].parameters["properties"]
    with pytest.raises(EtappError, match="named 'lock_door'"):
        ToolRetriever(tools=[lock_door, lock_door])


def test_every_tool_is_found_first_by_its_name():
    retriever = ToolRetriever(embeddings=WordEmbeddings())
    assert [best(retriever, name)[0] for name in retriever.entries] == list(retriever.entries)


async def test_embedding_never_runs_on_the_event_loop():
    threads = set()

    class Watched(WordEmbeddings):
        def embed_query(self, text):
            threads.add(threading.current_thread())
            return super().embed_query(text)

    retriever = ToolRetriever(embeddings=Watched())
    contexts = [EpisodeContext(small_sandbox(), setting="retrieval", retriever=retriever) for _ in range(4)]
    calls = await asyncio.gather(*(s.acall("search_tools", {"keywords": f"song {n}"}) for n, s in enumerate(contexts)))
    await contexts[0].tools[0].ainvoke({"keywords": "kettle"})
    assert all(call.ok for call in calls) and threads and threading.current_thread() not in threads


@pytest.mark.slow
def test_a_missing_model_says_what_to_fetch_and_is_not_blamed_on_the_agent(tmp_path):
    retriever = ToolRetriever(embeddings=str(tmp_path / "absent"), cache_dir=tmp_path)
    context = EpisodeContext(small_sandbox(), setting="retrieval", retriever=retriever)
    with pytest.raises(ModelSetupError, match=r"hf download sentence-transformers/all-MiniLM-L6-v2.*ETAPP_EMBEDDINGS"):
        context.call("search_tools", {"keywords": "kettle"})
    assert not context.sandbox.calls


@pytest.mark.slow
def test_recall_on_held_out_queries_and_a_second_process_that_needs_no_torch(tmp_path):
    queries = yaml.safe_load((Path(__file__).parents[2] / "benchmarks/tool_queries.yaml").read_text(encoding="utf-8"))
    retriever = ToolRetriever(cache_dir=tmp_path)
    assert mean(name in best(retriever, query) for name in queries for query in queries[name]["held_out"]) >= 0.93

    script = f"""
import sys
from etapp_langgraph.tools import ToolRetriever
print([hit.tool.name for hit in ToolRetriever(cache_dir={str(tmp_path)!r}).search(["pulse"])])
assert "torch" not in sys.modules
"""
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert other.stdout.strip() == str(best(retriever, "pulse"))
