"""The site's log as typed entries, and a reader that hands out its moves in turn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from pgsim.errors import IllegalMove
from pgsim.game.site.state import Name, Number, Numbers, SiteModel, first_problem
from pgsim.loading.values import short_repr

Fuel = Literal["coal", "oil", "garbage", "uranium"]


class Token(SiteModel):
    """A token that is bought."""

    resource: Fuel
    side: Literal["north", "south"] | None = None


class House(SiteModel):
    """A house that is built."""

    name: Name
    price: Number | None = None
    free_jump: bool | None = None  # it starts the second network


class Firing(SiteModel):
    """A plant that is fired."""

    power_plant: Number
    resources_spent: Annotated[list[Fuel], Field(max_length=20)]


class _RawMove(SiteModel):
    name: Name
    data: Any = None
    extra: Numbers | None = None


class _MoveEntry(SiteModel):
    player: Number
    move: _RawMove
    simple: str | None = None


_DATA: dict[str, Any] = {
    "ChoosePowerPlant": Number,
    "Bid": Number,
    "Pass": Any,
    "DiscardPowerPlant": Number,
    "DiscardResources": Fuel,
    "BuyResource": Token,
    "Build": House,
    "UsePowerPlant": Firing,
}
_BEFORE_THE_GAME = ("ChooseRegion", "ChooseColor")

# The site's wording has changed over the years. The first that matches the whole text, in lower case, counts.
_PLANT = r"power plant (\d{1,3})"
_EVENTS = {
    "paid": r".* wins the bid and pays \$?(\d{1,6})",
    "dropped": r"player (\d) was dropped",
    "entered": rf"{_PLANT} drawn from the deck",
    "turned away": rf"{_PLANT} (?:drawn from the deck and )?discarded",
    "buried": rf"(?:putting|sending) {_PLANT} (?:on|to) the bottom of the deck",
    "step 2 by card": r"step 2 will begin next phase.*",
    "step 3": rf"(?:starting step 3|step 3 will begin next phase)(?:, {_PLANT})?.*",
    "removed": r"(?:(?:discarding|removing|starting|everyone|first pass).*)?"
    r"power plants? \(?(\d{1,3})(?:, (\d{1,3}))?.*",
}
_LONGEST_TEXT = 300


@dataclass(frozen=True)
class Move:
    """A player's move, by the site's name for it."""

    seat: int
    name: str
    data: Any
    extra: Sequence[int]  # in old games, the fuel given up with a plant
    price: int | None  # as the entry's text gives it


@dataclass(frozen=True)
class Event:
    """Something that the site did. `kind` is a key of _EVENTS."""

    kind: str
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Damage:
    """An entry that cannot be read."""

    cause: str


Entry = Move | Event | Damage


class EndOfLog(Exception):
    """There is no further move."""


class Dropped(Exception):
    """The site has dropped a player, for which records have no move."""

    def __init__(self, seat: int) -> None:
        super().__init__(f"seat {seat} is dropped from the game")
        self.seat = seat


def read_entries(log: Sequence[object]) -> list[Entry]:
    """The entries that matter to a record."""
    return [entry for number, raw in enumerate(log, 1) if (entry := _entry(number, raw))]


def _entry(number: int, raw: object) -> Entry | None:
    if isinstance(raw, dict) and raw.get("type") == "event":
        return _event(str(raw.get("event"))[:_LONGEST_TEXT])
    try:
        entry = _MoveEntry.model_validate(raw)
        if (name := entry.move.name) in _BEFORE_THE_GAME:
            return None
        if name not in _DATA:
            return Damage(f"entry {number} of the log is a move that pgsim does not know, {short_repr(name)}")
        data = _reader(name).validate_python(entry.move.data)
    except ValidationError as error:
        return Damage(f"entry {number} of the log is damaged ({first_problem(error)})")
    price = re.search(r"for \$(\d{1,6})\.?$", (entry.simple or "")[-_LONGEST_TEXT:])
    return Move(entry.player, name, data, entry.move.extra or (), int(price[1]) if price else None)


@cache
def _reader(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_DATA[name])


def _event(text: str) -> Event | None:
    plain = text.strip().lower().rstrip(".!")
    for kind, pattern in _EVENTS.items():
        if found := re.fullmatch(pattern, plain):
            return Event(kind, tuple(int(number) for number in found.groups() if number))
    return None


class Log:
    """A place in the entries. It stands at a move, a drop, a damaged entry or the end."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries, self._place = entries, 0
        self.moves_taken = 0
        self.entered: list[int] = []  # the plants that have entered the market since the first move
        self.paid: int | None = None  # the price of a plant that the last move has sold
        self._pass_events()
        self.entered.clear()
        kinds = {entry.kind for entry in entries if isinstance(entry, Event)}
        self.shows_draws, self.announces_drops = "entered" in kinds, "dropped" in kinds

    @property
    def is_over(self) -> bool:
        """Whether nothing is left."""
        return self._place == len(self._entries)

    @property
    def is_interrupted(self) -> bool:
        """Whether a drop or a damaged entry comes next, which may hide the last move's events."""
        return not self.is_over and not isinstance(self._entries[self._place], Move)

    @property
    def has_more_moves(self) -> bool:
        """Whether any move is left."""
        return any(isinstance(entry, Move) for entry in self._entries[self._place :])

    def comes_next(self, seat: int, name: str) -> bool:
        """Whether the next entry is such a move."""
        entry = None if self.is_over else self._entries[self._place]
        return isinstance(entry, Move) and (entry.seat, entry.name) == (seat, name)

    def take(self, seats: Sequence[int], *allowed: str) -> Move:
        """The next move, which must be by one of these seats and have one of these names."""
        if self.is_over:
            raise EndOfLog
        entry = self._entries[self._place]
        if isinstance(entry, Event):
            raise Dropped(entry.numbers[0])
        if isinstance(entry, Damage):
            raise IllegalMove(entry.cause)
        if entry.seat not in seats or entry.name not in allowed:
            due = f"{' or '.join(allowed)} by seat {' or '.join(map(str, seats))}"
            raise IllegalMove(f"the log has {entry.name} by seat {entry.seat}, but the rules wait for {due}")
        self._place += 1
        self.moves_taken += 1
        self._pass_events()
        return entry

    def _pass_events(self) -> None:
        self.paid = None
        while not self.is_over and isinstance(event := self._entries[self._place], Event):
            if event.kind == "dropped":
                return
            if event.kind == "entered":
                self.entered += event.numbers
            elif event.kind == "paid":
                self.paid = event.numbers[0]
            self._place += 1
