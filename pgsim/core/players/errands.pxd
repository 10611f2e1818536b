"""Sums that every player needs: what fuel to buy or burn for a load, and what the next houses cost."""

from libc.stdint cimport int16_t
from libc.string cimport memcpy

from pgsim.core.lanes cimport LANES, NO_CITY, cheapest, city_in, cost_in, lower
from pgsim.core.players.mind cimport Route
from pgsim.core.rulebook cimport SOLD_OUT
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.shop cimport Shop, bill, in_stock
from pgsim.core.state cimport Company, Table
from pgsim.core.tokens cimport (
    ANY_FUEL, FUELS, HYBRID, Tokens, amount, burned_by, shortfall, tokens_of, totalled,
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
    return missing + <Tokens>(mixed + 255 * second)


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
    """What fuelling each load would cost. Most racks need no token-by-token choice, which halves the work."""
    cdef Tokens stock = company.stock
    cdef int subset, mixed = burned_by(company.rack, HYBRID)
    cost[0] = 0
    if shop.stores or (mixed and not shop.level) or burned_by(company.rack, ANY_FUEL):
        for subset in range(1, count):
            cost[subset] = basket_cost(shop, shopping_list(shop, stock, load[subset]))
    elif mixed:
        for subset in range(1, count):
            cost[subset] = bill(shop, levelled(shop, shortfall(stock, load[subset])))
    else:
        for subset in range(1, count):
            cost[subset] = bill(shop, shortfall(stock, load[subset]))


cdef inline int basket_cost(const Shop* shop, Tokens basket) noexcept nogil:
    return min(bill(shop, basket), <int>SOLD_OUT) if in_stock(shop, basket) else <int>SOLD_OUT


cdef inline Tokens fuel_to_burn(Tokens stock, Tokens load, int first) noexcept nogil:
    """For a load that the stock covers. Hybrids take fuel `first` while there is any."""
    cdef Tokens burned = totalled(load)
    cdef int mixed = amount(load, HYBRID) - amount(burned, HYBRID), taken, fuel
    if amount(burned, ANY_FUEL) == amount(load, ANY_FUEL):
        return burned
    taken = min(mixed, amount(stock - burned, first))
    burned += tokens_of(first, taken) + tokens_of(1 - first, mixed - taken)
    for fuel in range(FUELS if amount(burned, ANY_FUEL) < amount(load, ANY_FUEL) else 0):
        unmet = amount(load, ANY_FUEL) - amount(burned, ANY_FUEL)
        burned += tokens_of(fuel, min(unmet, amount(stock - burned, fuel)))
    return burned


cdef inline Move fire_everything(const Table* table, const Company* company, int first) noexcept nogil:
    return Move((1 << table.rules.plant_limit) - 1, 0, fuel_to_burn(company.stock, company.rack, first))


cdef inline void plan_route(
    const Table* table, int seat, const int16_t* appeal, int first, int most, Route* route
) noexcept nogil:
    """Up to `most` houses within the seat's cash, each the cheapest by `appeal`, a row like the fees.

    `first` is the city to start a new network in, or -1 if there is none.
    """
    cdef int16_t reach[LANES]
    cdef const Company* company = &table.company[seat]
    cdef int count = 0, spent = 0, city
    most = min(most, table.rules.houses - company.cities)
    route.cost[0] = 0
    if company.network:
        memcpy(reach, company.reach, sizeof(reach))
    elif first >= 0 and most > 0 and cost_in(table.fee[first]) <= company.money:
        memcpy(reach, table.zone.route[first], sizeof(reach))
        route.cities[0] = first
        route.cost[1] = spent = cost_in(table.fee[first])
        count = 1
    else:
        most = 0
    while count < most:
        key = cheapest(reach, appeal, table.zone.wide)
        city = city_in(key)
        spent += cost_in(reach[city] + table.fee[city])
        if key == NO_CITY or spent > company.money:
            break
        route.cities[count] = city
        count += 1
        route.cost[count] = spent
        lower(reach, table.zone.route[city], table.zone.wide)
    route.count = count
