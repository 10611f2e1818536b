import pgsim


class WealthTax(pgsim.HouseRule):
    """Once, at the end of the round in which Step 2 begins, the richest player loses a share of the cash."""

    share: float = 0.5
    _levied = False

    def after_round(self, table):
        if table.step >= 2 and not self._levied:
            self._levied = True
            richest = max(table.order, key=lambda seat: table.companies[seat].money)
            table.pay(richest, -int(self.share * table.companies[richest].money))
