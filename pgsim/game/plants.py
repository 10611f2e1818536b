"""Plants in words, with the figures that a game's rules give them."""

from pgsim.game.packing import cards
from pgsim.model.plant import FLUX, MINE, Plant
from pgsim.model.rules import Rules
from pgsim.model.setup import Setup

BY_ZONE = "differs by zone"


def describe_plant(plant: Plant, rules: Rules) -> str:
    """A plant's number, what it burns and what it powers."""
    if plant.fuel == MINE:
        return f"{plant.card} (mine, sells {plant.powers})"
    burns = cards.burns(rules, plant)
    return f"{plant.card} ({f'{burns} {plant.fuel}' if burns else plant.fuel} → {plant.powers})"


def describe_deck(setup: Setup) -> dict[Plant, str]:
    """The same for each of `setup.plants` and the flux generator, over all the zones."""
    decks = {(*setup.plants_in(zone), FLUX) for zone in setup.zones}
    return {
        plant: describe_plant(played[0], setup.rules) if len({*played}) == 1 else f"{plant.card} ({BY_ZONE})"
        for plant, *played in zip((*setup.plants, FLUX), *decks, strict=True)
    }
