import pgsim


class CarbonTax(pgsim.HouseRule):
    """After each round, everybody pays for the coal that they have just burned."""

    per_coal: int = 3

    def after_round(self, table):
        for company in table.companies:
            table.pay(company, -self.per_coal * company.burned.get("coal", 0))
