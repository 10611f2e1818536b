"""Reads a saved game: the parts of the site's JSON that pgsim uses, with their types checked."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from pgsim.errors import InputError
from pgsim.loading.names import MAX_NAME_LENGTH
from pgsim.loading.text import MAX_LINE_LENGTH, open_lines
from pgsim.loading.values import error_context
from pgsim.model import limits

FUELS = ("coal", "oil", "garbage", "uranium")  # in the order of the site's tables
STEP3 = 99  # the card's number
MAX_LOG_ENTRIES = 20_000  # a long game has 1,500
MAX_LINES = 500_000

Number = Annotated[int, Field(ge=-1, le=1_000_000)]  # hidden money is -1
Numbers = Annotated[list[Number], Field(max_length=100)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]


class SiteModel(BaseModel):
    """The site spells keys in camel case. Those that are not declared are ignored."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


class SitePlant(SiteModel):
    """A plant card, or the Step 3 card."""

    number: Number
    type: Number | None = None
    cost: Number | None = None  # tokens burned
    cities_powered: Number | None = None


Plants = Annotated[list[SitePlant], Field(max_length=300)]


class City(SiteModel):
    """A city of the map, or of a player's network."""

    name: Name
    region: Name = ""
    connection_cost: Number | None = None  # its toll


class Connection(SiteModel):
    """A link."""

    nodes: tuple[Name, Name]
    cost: Number


class SiteMap(SiteModel):
    """The zone in play, and the map's fuel tables where they are not the usual ones."""

    name: Name
    cities: Annotated[list[City], Field(min_length=1, max_length=limits.MAX_BOARD_CITIES)]
    connections: Annotated[list[Connection], Field(max_length=2000)]
    starting_resources: Numbers | None = None
    starting_supply: Numbers | None = None
    coal_prices: Numbers | None = None
    oil_prices: Numbers | None = None
    garbage_prices: Numbers | None = None
    uranium_prices: Numbers | None = None
    coal_prices_north: Numbers | None = None
    oil_prices_north: Numbers | None = None
    garbage_prices_north: Numbers | None = None


class Options(SiteModel):
    """What the players chose when they opened the game."""

    variant: Name | None = None
    fast_bid: bool | None = None
    randomize_map: bool | None = None
    use_new_recharged_setup: bool | None = None


class SitePlayer(SiteModel):
    """A seat as it is where the log ends."""

    name: str | None = None
    money: Number = -1
    power_plants: Plants | None = None
    cities: Annotated[list[City], Field(max_length=limits.MAX_BOARD_CITIES)] | None = None
    cities_powered: Number | None = None
    coal_left: int | None = None
    oil_left: int | None = None
    garbage_left: int | None = None
    uranium_left: int | None = None
    is_dropped: bool = False


class State(SiteModel):
    """A game where its log ends. The log's entries are read one by one, so that a bad one spoils no other."""

    map: SiteMap
    players: Annotated[list[SitePlayer], Field(min_length=limits.MIN_PLAYERS, max_length=limits.MAX_PLAYERS)]
    log: Annotated[list[Any], Field(max_length=MAX_LOG_ENTRIES)]
    options: Options = Field(default_factory=Options)
    variant: Name | None = None
    phase: Name = ""
    actual_market: Plants = Field(default_factory=list)
    future_market: Plants = Field(default_factory=list)
    power_plants_deck: Plants = Field(default_factory=list)
    known_power_plant_deck: Plants | None = None
    known_power_plant_deck_step3: Plants | None = None
    coal_market: int | None = None
    oil_market: int | None = None
    garbage_market: int | None = None
    uranium_market: int | None = None
    cities_to_step2: Number | None = None
    cities_to_end_game: Number | None = None
    payment_table: Numbers | None = None
    resource_resupply: Annotated[list[Name], Field(max_length=3)] | None = None
    resource_resupply_north: Annotated[list[Name], Field(max_length=3)] | None = None

    @property
    def is_finished(self) -> bool:
        """Whether the site has ended the game."""
        return self.phase == "Game End"

    @property
    def market(self) -> list[SitePlant]:
        """The plants of the market."""
        return [plant for plant in (*self.actual_market, *self.future_market) if plant.number != STEP3]

    @property
    def known_cards(self) -> list[SitePlant]:
        """The opening market and every card drawn since. The oldest games do not list them."""
        return [*(self.known_power_plant_deck or ()), *(self.known_power_plant_deck_step3 or ())]

    @property
    def plants(self) -> dict[int, SitePlant]:
        """Every plant that the file shows, by number."""
        owned = [plant for player in self.players for plant in player.power_plants or ()]
        cards = (*self.known_cards, *self.power_plants_deck, *self.market, *owned)
        return {card.number: card for card in cards if card.number != STEP3}


def read_state(path: Path) -> State:
    """The game in a file, plain or gzip, that holds the site's whole document or the state alone."""
    with error_context(path):
        try:
            return State.model_validate(_state_in(_parsed(_text(path))))
        except ValidationError as error:
            raise InputError(f"the game is damaged ({first_problem(error)})") from None


def first_problem(error: ValidationError) -> str:
    """The key at fault and what is wrong with it, without its value, which may hold a user's name."""
    problem = error.errors(include_input=False, include_url=False)[0]
    return ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))


def _text(path: Path) -> str:
    lines, length = [], 0
    for number, line in open_lines(path):
        lines.append("" if line.startswith("```") else line)
        if (length := length + len(line) + 1) > MAX_LINE_LENGTH or number > MAX_LINES:
            raise InputError(
                f"too large for a game: the limit is {MAX_LINE_LENGTH:,} characters in {MAX_LINES:,} lines"
            )
    return "\n".join(lines)


def _parsed(text: str) -> object:
    if not text.strip():
        raise InputError("the file is empty")
    if text.lstrip().startswith("<"):
        raise InputError("this is a web page; save the game's JSON, from /api/gameplay/NAME on the site")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise InputError(f"a file holds one game, but more follows in line {error.lineno}") from None
        raise InputError(f"not valid JSON ({error.msg}, line {error.lineno}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise InputError("a list is nested too deeply, or a number is too long") from None


def _state_in(document: object) -> object:
    if isinstance(document, dict):
        for state in (document, document.get("data")):
            if isinstance(state, dict) and {"log", "map", "players"} <= state.keys():
                return state
        if "rounds" in document:
            raise InputError("this is a pgsim record already, which needs no import")
    raise InputError("not a game of Power Grid from boardgamers.space, which has 'log', 'map' and 'players'")
