"""One seat's possessions, as a view shows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pgsim.game.codec import Codec, members
from pgsim.game.names import PROMOS
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import Plant


@dataclass(frozen=True, repr=False)
class Company:
    """What one seat has. All of it is public. Names are slow to look up, so each waits until it is read."""

    seat: int
    _raw: Mapping[str, Any] = field(hash=False)
    _zone: int
    _codec: Codec = field(compare=False)

    def __repr__(self) -> str:
        plants = [plant.card for plant in self.plants]
        return f"<Company of seat {self.seat}: {self.money} Elektro, {self.cities} cities, plants {plants}>"

    @property
    def money(self) -> int:
        """Its Elektro."""
        return int(self._raw["money"])

    @property
    def cities(self) -> int:
        """How many cities it has, the theme park included."""
        return int(self._raw["cities"])

    @property
    def network(self) -> tuple[str, ...]:
        """Its cities on the board."""
        return self._codec.cities_in(self._zone, self._raw["network"])

    @property
    def plants(self) -> tuple[Plant, ...]:
        """Its plants, ascending."""
        return self._codec.plants_among(self._raw["slots"])

    @property
    def stock(self) -> Mapping[str, int]:
        """Its tokens, by fuel. Fuels with none are left out."""
        return FrozenDict(self._codec.held(self._raw["stock"]))

    @property
    def capacity(self) -> int:
        """The cities that its plants could power."""
        return int(self._raw["capacity"])

    @property
    def fuelled(self) -> int:
        """The most that its stock lets them power."""
        return int(self._raw["fuelled"])

    @property
    def promos(self) -> tuple[str, ...]:
        """The promo cards that it has bought."""
        return tuple(PROMOS[promo] for promo in members(self._raw["promos"]))

    @property
    def boosted(self) -> Plant | None:
        """The plant with the transformer."""
        return self._codec.plants.get(self._raw["boosted"])
