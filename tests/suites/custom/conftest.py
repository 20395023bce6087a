import pytest

from etapp_langgraph.errors import FileError
from etapp_langgraph.suites import load_suite


@pytest.fixture
def load(tmp_path):
    """Saves a suite, and any other files by name, then loads it."""

    def save_and_load(content, files=None, *, name="suite.yaml", **options):
        for file, text in {name: content, **(files or {})}.items():
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_suite(tmp_path / name, **options)

    return save_and_load


@pytest.fixture
def refusal(load):
    """The file's name, the line and the cause with which a suite is refused."""

    def refused(*args, **options):
        with pytest.raises(FileError) as caught:
            load(*args, **options)
        return caught.value.path.name, caught.value.line, caught.value.cause

    return refused
