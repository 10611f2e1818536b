"""Results that earlier releases stored must open in every later one. The samples are never made again."""

from pathlib import Path

import pgsim


def test_results_format_1_opens():
    results = pgsim.load(Path(__file__).parent / "format-1")
    assert results.complete
    assert results.games.collect()["rounds"].to_list() == [11, 11, 16, 15, 11, 10, 12, 11]
    first_game = results.seats.filter(discount_token=False, game=0).collect()
    assert first_game.select("strategy", "win", "first_city", "final_plants").rows() == [
        ("balanced", 1.0, "Hamburg", [25, 26, 35]),
        ("robot", 0.0, "Halle", [20, 29, 30]),
    ]
    assert (results.auctions.collect().height, results.rounds.collect().height) == (28, 44)
    assert results.effects.filter(metric="rounds")["estimate"].item() == -2.25
