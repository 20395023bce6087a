import pytest

from etapp_langgraph.results.summary.points import shared_wording


@pytest.mark.parametrize(
    ("texts", "shared"),
    [
        (["Orders  Soup. "], "Orders  Soup. "),
        (["Orders Soup.", "Orders Green Curry.", "Orders Red Curry."], "Orders [varies]."),
        (["Sets an alarm for 7:30.", "Sets an alarm for 7:45."], "Sets an alarm for [varies]."),
        (["Plays jazz at 30%.", "Plays folk rock at 45%."], "Plays [varies] at [varies]%."),
        (["Buys tea.", "Buys green tea."], "Buys [varies] tea."),
        (["Avoids nuts, soy.", "Avoids eggs, milk."], "Avoids [varies]."),
        (["Ana is told.", "Bo is told."], "[varies] is told."),
    ],
)
def test_only_what_all_wordings_share_is_kept(texts, shared):
    assert shared_wording(texts) == shared
