"""`pgsim.import_games`, and what it returns for each file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pgsim.disk import check_writable
from pgsim.errors import InputError
from pgsim.game.records.files import Record, write_records
from pgsim.game.site.headers import possible_headers
from pgsim.game.site.log import read_entries
from pgsim.game.site.state import State, read_state
from pgsim.game.site.transcript import Stop, Transcript
from pgsim.loading.values import error_context
from pgsim.words import count

FileName = str | os.PathLike[str]


@dataclass(frozen=True)
class ImportedGame:
    """What became of one file. It has either a `record` or a `refusal`."""

    file: Path
    record: Record | None = field(default=None, repr=False)
    refusal: str | None = None
    stop: Stop | None = None  # if the record ends before the log does
    differences: Sequence[str] = ()  # between the site's position and pgsim's, where the log ends
    notes: Sequence[str] = ()

    @property
    def has_fault(self) -> bool:
        """Whether the log breaks a rule, or leads to other figures than the site states."""
        return bool(self.differences or (self.stop and self.stop.is_fault))

    def __str__(self) -> str:
        if self.record is None:
            return f"{self.file}: refused: {self.refusal}"
        game = "{edition}, {map}, {players} players".format_map(self.record)
        rounds = count(len(self.record["rounds"]), "round")
        extent = f"{rounds}, finished" if "result" in self.record else f"{rounds} so far, not finished"
        lines = [f"{self.file}: {game}, " + (f"imported up to {self.stop}" if self.stop else extent)]
        return "\n  ".join([*lines, *self.notes, *(f"Differs: {each}" for each in self.differences)])


def import_games(
    files: FileName | Iterable[FileName], records: FileName | None = None, *, names: bool = False
) -> list[ImportedGame]:
    """Turn games saved from boardgamers.space into records, and say what became of each file.

    A game is imported as far as it follows the rules and nobody has dropped out. A file that cannot be
    imported raises nothing: its result has a `refusal` and no `record`. The records, if there are any, are
    also written to the file `records`. The players' user names are kept only with `names`.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    if records is not None:
        _check_target(Path(records), paths)
    games = [_import_file(path, names) for path in paths]
    if records is not None and (found := [game.record for game in games if game.record]):
        write_records(Path(records), found)
    return games


def _check_target(target: Path, sources: Sequence[Path]) -> None:
    if target.exists() and any(source.exists() and source.samefile(target) for source in sources):
        raise InputError(f"{target} is one of the games to import; write the records to another file")
    check_writable(target)


def _import_file(path: Path, with_names: bool) -> ImportedGame:
    try:
        state = read_state(path)
        with error_context(path):
            transcript = _best_transcript(state)
    except InputError as error:
        return ImportedGame(path, refusal=str(error.args[0]).removeprefix(f"{path}: "))
    record = transcript.record()
    if with_names:
        record["names"] = [player.name or f"Seat {seat}" for seat, player in enumerate(state.players)]
    return ImportedGame(path, record, None, transcript.stop, transcript.differences, transcript.notes)


def _best_transcript(state: State) -> Transcript:
    """By the first set-up that the whole log fits, or else by the one that it fits for longest."""
    if state.phase == "Region Selection":
        raise InputError("the game has not begun: its players are still choosing the regions")
    entries, attempts, refusals = read_entries(state.log), [], []
    for header in possible_headers(state):
        try:
            attempts.append(Transcript(state, entries, header))
        except InputError as error:
            refusals.append(error)
            continue
        if attempts[-1].is_faultless:
            return attempts[-1]
    if not attempts:
        raise refusals[0]
    return max(attempts, key=lambda attempt: (attempt.moves, -len(attempt.differences)))
