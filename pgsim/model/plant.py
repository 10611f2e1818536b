"""A power plant, and the fuels that plants burn."""

from collections.abc import Iterable
from dataclasses import dataclass

FUELS = ("coal", "gas", "oil", "garbage", "uranium")
FUEL_FREE = ("eco", "fusion")
PLANT_KINDS = (*FUELS, "hybrid", *FUEL_FREE)
BURNING_KINDS = (*FUELS, "hybrid")
MINE = "mine"  # what a uranium plant becomes with uranium_mines
FIGURES = ("fuel", "burns", "powers")

Card = int | str  # as in a record: a plant's number, "flux", "step3" or a promo card's name


@dataclass(frozen=True)
class Plant:
    """A plant card. `fuel` is a fuel, "hybrid", "eco", "fusion", "mine", or "any" for the flux generator."""

    number: int
    fuel: str
    burns: int
    powers: int

    @property
    def figures(self) -> tuple[str, int, int]:
        """The card without its number, as `plant_changes` gives it."""
        return self.fuel, self.burns, self.powers

    @property
    def card(self) -> Card:
        """Its name in a record."""
        return "flux" if self.fuel == "any" else self.number

    def __int__(self) -> int:
        return self.number


FLUX = Plant(33, "any", 3, 6)


def by_number(plants: Iterable[Plant]) -> dict[str, list[object]]:
    """Plants as a study or a record gives them."""
    return {str(plant.number): list(plant.figures) for plant in plants}
