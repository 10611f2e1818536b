import pgsim


class Miser(pgsim.Player):
    def bid_limit(self, view, plant):
        return min(super().bid_limit(view, plant), plant.number + self.random.randrange(3))
