import pytest

from etapp_langgraph.suites.text_files import MEGABYTE, read_text

TABLE = "title,start_time,price\n{} with Anna,2024-09-08 10:00,3.50\nTeam meeting,2024-09-09 11:00,0\n"


def read(tmp_path, text, encoding):
    (tmp_path / "file.csv").write_bytes(text.encode(encoding))
    return read_text(tmp_path / "file.csv", MEGABYTE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_exactly_and_without_a_warning(tmp_path, caplog, encoding):
    assert read(tmp_path, TABLE.format("Łódź"), encoding) == TABLE.format("Łódź")
    assert not caplog.records


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_a_byte_order_mark_is_a_reported_guess(tmp_path, caplog, encoding):
    assert read(tmp_path, TABLE.format("Café"), encoding) == TABLE.format("Café")
    assert f"Read as {encoding}" in caplog.text


@pytest.mark.parametrize("word", ["São Paulo", "naïve", "£5", "€20", "Straße", "jalapeño", "it’s – “fine”"])
def test_windows_1252_is_read(tmp_path, word):
    assert read(tmp_path, TABLE.format(word), "cp1252") == TABLE.format(word)


@pytest.mark.parametrize(("word", "encoding"), [("Łódź", "cp1250"), ("Привет", "cp1251")])
def test_other_code_pages_are_read(tmp_path, word, encoding):
    assert read(tmp_path, f"title,price\n{word},1\n", encoding) == f"title,price\n{word},1\n"


def test_a_guessed_code_page_is_reported_with_the_words_as_they_were_read(tmp_path, caplog):
    word = read(tmp_path, TABLE.format("Łódź"), "cp1250").splitlines()[1].split()[0]
    (record,) = caplog.records
    assert record.levelname == "WARNING"
    assert "file.csv is not UTF-8" in record.message
    assert word in record.message


@pytest.mark.parametrize("text", ["BMI,city\n22,Łódź\n", "a,b\n" * 100_000 + "Łódź,1\n"], ids=["BMI", "late accent"])
def test_utf8_is_not_mistaken_for_something_else(tmp_path, text):
    assert read(tmp_path, text, "utf-8") == text
