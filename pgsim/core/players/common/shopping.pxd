"""What fuel to buy or burn for a load, for any player."""

from pgsim.core.players.common.arithmetic cimport CENTS, option_in, scored
from pgsim.core.rulebook cimport SOLD_OUT, Rules
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.rack cimport overflow
from pgsim.core.rules.shop cimport Shop, bill, in_stock, total_at
from pgsim.core.state cimport Company, Table, capacity_of
from pgsim.core.tokens cimport (
    ANY_FUEL, FUELS, HYBRID, NO_FUEL, PLANT_KINDS, POWER, Tokens, amount, burned_by, hybrid_tokens, shortfall,
    tokens_of, totalled,
)


cdef inline int next_price(const Shop* shop, Tokens basket, int fuel) noexcept nogil:
    cdef int count = amount(basket, fuel)
    if count >= amount(shop.available, fuel):
        return SOLD_OUT
    return shop.total[fuel][count + 1] - shop.total[fuel][count]


cdef inline int cheapest_fuel(const Shop* shop, Tokens basket, int fuels) noexcept nogil:
    """Among the first `fuels` fuels."""
    cdef int best = next_price(shop, basket, 0) * FUELS, fuel
    for fuel in range(1, fuels):
        best = min(best, next_price(shop, basket, fuel) * FUELS + fuel)
    return best & (FUELS - 1)


cdef inline Tokens levelled(const Shop* shop, Tokens missing) noexcept nogil:
    """The hybrids' tokens from the fuller market until the two are level, and then in turn."""
    cdef int first = amount(missing, 0), second = amount(missing, 1)
    cdef int mixed = max(amount(missing, HYBRID) - first - second, 0)
    cdef int lead = amount(shop.available, 1) - second - amount(shop.available, 0) + first
    second = min(max(mixed + lead, 0) >> 1, mixed)
    return missing + hybrid_tokens(mixed, second)


cdef inline Tokens shopping_list(const Shop* shop, Tokens stock, Tokens load) noexcept nogil:
    """The cheapest tokens that make the stock cover the load. They may not all be on sale."""
    cdef Tokens missing = shortfall(stock, load), basket = totalled(levelled(shop, missing) if shop.level else missing)
    while amount(basket, HYBRID) < amount(missing, HYBRID):
        basket += tokens_of(cheapest_fuel(shop, basket, 2), 1)
    while amount(basket, ANY_FUEL) < amount(missing, ANY_FUEL):
        basket += tokens_of(cheapest_fuel(shop, basket, FUELS), 1)
    return basket


cdef inline void price_loads(
    const Shop* shop, const Company* company, const Tokens* load, int count, int* cost
) noexcept nogil:
    """What fuelling each load would cost. Most racks need no token-by-token choice, and get a plain loop."""
    cdef Tokens stock = company.stock
    cdef int subset, mixed = burned_by(company.rack, HYBRID), nothing = total_at(shop, 0)
    cost[0] = 0
    if shop.stores or (mixed and not shop.level) or burned_by(company.rack, ANY_FUEL):
        for subset in range(1, count):
            cost[subset] = basket_cost(shop, shopping_list(shop, stock, load[subset]))
    elif mixed:
        for subset in range(1, count):
            cost[subset] = total_at(shop, levelled(shop, shortfall(stock, load[subset]))) - nothing
    else:
        for subset in range(1, count):
            cost[subset] = total_at(shop, shortfall(stock, load[subset])) - nothing


cdef inline int basket_cost(const Shop* shop, Tokens basket) noexcept nogil:
    return min(bill(shop, basket), <int>SOLD_OUT) if in_stock(shop, basket) else <int>SOLD_OUT


cdef inline bint can_buy(const Company* company, const Shop* shop, Tokens basket) noexcept nogil:
    cdef int cost = basket_cost(shop, basket)
    return cost < SOLD_OUT and cost <= company.money and not overflow(company, company.stock + basket)


cdef inline Tokens cut_to_fit(const Table* table, const Company* company, Tokens basket) noexcept nogil:
    """The fuel for a load fits on its plants, unless one of them burns more than it holds."""
    cdef int over = overflow(company, company.stock + basket) if table.rules.cramped else 0, fuel = FUELS - 1
    while over:
        if amount(basket, fuel) and overflow(company, company.stock + basket - tokens_of(fuel, 1)) < over:
            basket, over = basket - tokens_of(fuel, 1), over - 1
        else:
            fuel -= 1
    return basket


cdef inline void sell(Shop* shop, Tokens basket) noexcept nogil:
    """Leaves the shop as the next buyer finds it."""
    for fuel in range(FUELS):
        shop.total[fuel] += amount(basket, fuel)
    shop.available -= basket


cdef inline bint every_plant_pays(
    const Table* table, const Company* company, const Shop* shop, Tokens basket, int cities, int per_city
) noexcept nogil:
    """Whether each plant earns more, at `per_city` cents beyond its pay, than the basket's dearest tokens for it.

    Pay falls and prices rise, so no smaller set of plants is then better, and none need be priced. That
    saves 4% of a robot game's instructions.
    """
    cdef const Rules* rules = table.rules
    cdef int dearest[PLANT_KINDS]
    cdef int capacity = capacity_of(company), powered = min(capacity, cities), fuel, least = 1
    for fuel in range(FUELS):
        count = amount(basket, fuel)
        dearest[fuel] = shop.total[fuel][count] - shop.total[fuel][count - (count > 0)]
    dearest[<int>HYBRID] = dearest[0] = dearest[1] = max(dearest[0], dearest[1])
    dearest[<int>NO_FUEL] = 0
    for slot in range(rules.plant_limit):
        card = company.plant[slot]
        without = min(capacity - amount(company.load[slot], POWER), cities)
        earns = CENTS * (rules.payment[powered] - rules.payment[without]) + per_city * (powered - without)
        least = min(least, earns - CENTS * rules.plant[card].burns * dearest[rules.plant[card].kind] + (not card))
    return least > 0


cdef inline bint may_skip_subsets(const Table* table, const Company* company, int cities) noexcept nogil:
    """False where every_plant_pays does not apply, or plainly fails."""
    if not table.rules.plain_fuel:
        return False
    return capacity_of(company) - max(amount(company.load[0], POWER), 1) < cities


cdef inline Tokens fuel_to_burn(Tokens stock, Tokens load, int first) noexcept nogil:
    """For a load that the stock covers. Hybrids take fuel `first` while there is any."""
    cdef Tokens burned = totalled(load)
    cdef int mixed = amount(load, HYBRID) - amount(burned, HYBRID), taken, fuel
    taken = min(mixed, amount(stock - burned, first))
    burned += tokens_of(first, taken) + tokens_of(1 - first, mixed - taken)
    for fuel in range(FUELS if amount(burned, ANY_FUEL) < amount(load, ANY_FUEL) else 0):
        unmet = amount(load, ANY_FUEL) - amount(burned, ANY_FUEL)
        burned += tokens_of(fuel, min(unmet, amount(stock - burned, fuel)))
    return burned


cdef inline Tokens burned_by_fuel(Tokens rack) noexcept nogil:
    """Hybrids are split between their two fuels. Masked far above any real rack, so that six seats fit a byte."""
    cdef int mixed = burned_by(rack, HYBRID) & 15
    return (rack & 0x1F1F1F1FULL) + hybrid_tokens(mixed, mixed >> 1)


cdef inline bint needs_every_plant(const Table* table, const Company* company) noexcept nogil:
    """Whether leaving any plant cold would leave a city dark."""
    cdef unsigned int smallest = 255, slot  # less one, so that an empty slot wraps round
    for slot in range(<unsigned int>table.rules.plant_limit):
        smallest = min(smallest, <unsigned int>(amount(company.load[slot], POWER) - 1))
    return capacity_of(company) - <int>smallest <= company.cities


cdef inline Move fire_everything(const Table* table, const Company* company, int first) noexcept nogil:
    return Move((1 << table.rules.plant_limit) - 1, 0, fuel_to_burn(company.stock, company.rack, first))


cdef inline int largest_plant(const Table* table, int seat) noexcept nogil:
    """Its slot. That plant is the last to be scrapped, and so the place for the transformer."""
    cdef int best = 0, slot
    for slot in range(table.rules.plant_limit):
        best = max(best, scored(amount(table.company[seat].load[slot], POWER), slot))
    return option_in(best)
