import pgsim


class FuelShock(pgsim.HouseRule):
    """In some rounds, just before fuel is bought, one fuel loses its cheapest tokens."""

    chance: float = 0.25
    tokens: int = 6

    def before_fuel(self, table):
        if self.random.random() < self.chance:
            table.add_fuel(self.random.choice(table.rules.fuels), -self.tokens)
