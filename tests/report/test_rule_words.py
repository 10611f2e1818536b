import pytest

from pgsim.model.rules import DEFINITIONS
from pgsim.report import rule_words


def test_every_rule_has_words_of_its_own():
    assert rule_words.RULES.keys() == DEFINITIONS.keys()
    assert len(set(rule_words.RULES.values())) == len(DEFINITIONS)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("discount_token", False, "without the discount token"),
        ("start_money", 60, "with 60 Elektro to start"),
        ("regions", 1, "with 1 region in play"),
        ("route_cap", "none", "without the cap on a route's cost"),
        ("players", 5, "with 5 players"),
        ("map", "italy", "on italy"),
        ("edition", "original", "in the original edition"),
        ("promos", "flux, taxes", "with the promo cards flux and taxes"),
        ("start_fuel.garbage", 9, "with 9 garbage on sale at the start"),
        ("start_bonus.2", 5, "with 5 extra Elektro for the player who starts 2nd"),
        ("north.start_fuel.coal", 3, "with the second fuel market (start_fuel, coal) set to 3"),
        ("strategies", "robot, expert, expert", "with robot + 2 × expert at the table"),
        ("strategies.mine.bid_noise", "0.5", "with mine's bid noise set to 0.5"),
        ("house_rules", "Subsidy(amount = 3, cap = 9)", "with the house rule Subsidy (amount 3, cap 9)"),
        ("house_rules.Subsidy.amount", 2.5, "with Subsidy's amount set to 2.5"),
        ("arm", "the token", "with the token"),
        ("arm", "without mercy", "without mercy"),
    ],
)
def test_a_setting_is_told_in_words(key, value, words):
    assert rule_words.phrase(key, value) == words


def test_phrases_share_their_prepositions():
    phrases = ["with 5 players", "with the Trust", "without culling", "without mines", "on italy"]
    assert rule_words.combined(phrases) == "with 5 players and the Trust, without culling or mines, on italy"
