import pgsim


class LeaderTax(pgsim.HouseRule):
    """After each round, whoever has the most cities pays for each of them. Tied leaders all pay."""

    per_city: int = 1

    def after_round(self, table):
        most = max(company.cities for company in table.companies)
        for company in table.companies:
            if company.cities == most:
                table.pay(company, -self.per_city * most)
