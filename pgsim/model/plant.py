"""A power plant, and the fuels that plants burn."""

from dataclasses import dataclass

FUELS = ("coal", "gas", "oil", "garbage", "uranium")
FUEL_FREE = ("eco", "fusion")
PLANT_KINDS = (*FUELS, "hybrid", *FUEL_FREE)
FIGURES = ("fuel", "burns", "powers")


@dataclass(frozen=True)
class Plant:
    """A plant card. Its `fuel` is a fuel's name, "hybrid", "eco" or "fusion"."""

    number: int
    fuel: str
    burns: int
    powers: int

    @property
    def figures(self) -> tuple[str, int, int]:
        """The card without its number, as `plant_changes` gives it."""
        return self.fuel, self.burns, self.powers
