"""Runs one search for parameters: it shows its progress, and resumes from a progress file."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pgsim.errors import InputError
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.text import write_text
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import notice, progress, workers
from pgsim.training.strategy_file import as_adapted
from pgsim.training.tune.cma_es import POPULATION, CmaEs
from pgsim.training.tune.parameter_space import ParameterSpace, relevant_parameters


def search_parameters(
    setup: Setup,
    start: Strategy,
    opponent: Strategy | None,
    games: int,
    seed: int,
    *,
    spread: float,
    held: Sequence[str] = (),
    progress_file: Path | None = None,
) -> Strategy:
    """The strategy that the search ends on. With no opponent, the candidates play each other."""
    if start.traits.adapts_by != "tuning":
        way = "It is adapted by `pgsim train`" if start.traits.adapts_by else "Start from another strategy"
        raise InputError(f"{start.name} has no parameters to tune. {way}.")
    names = relevant_parameters(start, setup, held)
    if len(names) < 2:
        raise InputError("Fewer than two parameters are free to move and matter in this game.")
    search = CmaEs(ParameterSpace(as_adapted(start), names), setup, opponent, games, spread, seed)
    settings = [start.describe(), games, seed, spread, names, opponent is None]
    fingerprint = _fingerprint(setup.with_strategies([opponent or start]), settings)
    known = _read_scores(progress_file, fingerprint) if progress_file else []
    if known:
        notice(f"Resuming after generation {len(known)} of {search.generations}.")
    scores: list[list[float]] = []
    each = games // search.generations
    with workers(), progress(each * (search.generations - len(known)), "Tuning") as advance:
        for generation in search.run(known):
            scores.append(generation)
            if len(scores) > len(known):
                advance(each)
                if progress_file:
                    write_text(progress_file, json.dumps({"search": fingerprint, "scores": scores}))
    return replace(search.space.strategy(search.best), kind=start.kind)


def _fingerprint(setup: Setup, settings: Sequence[object]) -> str:
    """It covers some games too, since the engine or a player's code may have changed."""
    games = signature(Simulator(setup).play(0, 0, setup.sample_games // 4))
    return hashlib.sha256(json.dumps([games, setup.describe(), settings]).encode()).hexdigest()


def _read_scores(path: Path, fingerprint: str) -> list[list[float]]:
    if not path.exists():
        return []
    try:
        saved = json.loads(path.read_bytes())
        scores = [[float(score) for score in generation] for generation in saved["scores"]]
        if saved["search"] == fingerprint and all(len(generation) == POPULATION for generation in scores):
            return scores
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged. Delete it to start again.") from None
    raise InputError(f"{path} belongs to another search. Repeat that command, or delete the file.")
