import pgsim


class Subsidy(pgsim.HouseRule):
    """After each round, the bank pays the last player in the order."""

    amount: int = 5

    def after_round(self, table):
        table.pay(table.order[-1], self.amount)
