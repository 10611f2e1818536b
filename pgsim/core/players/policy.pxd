"""Puts a decision to the robot or to the heuristic."""

from pgsim.core.players.bidding cimport choose_boosted, choose_limit, choose_offer, choose_scrap
from pgsim.core.players.building cimport choose_houses
from pgsim.core.players.buying cimport choose_purchase
from pgsim.core.players.firing cimport choose_firing
from pgsim.core.players.mind cimport Choice, Mind
from pgsim.core.players.robot cimport (
    robot_firing, robot_houses, robot_limit, robot_offer, robot_purchase, robot_scrap, robot_trust_site,
)
from pgsim.core.players.siting cimport choose_trust_site
from pgsim.core.rules.flow cimport Move
from pgsim.core.state cimport ATTACH, BID, BUILD, BUY, FIRE, OFFER, PLACE_TRUST, SCRAP, Decision


cdef inline int offer_by(const Mind* mind) noexcept nogil:
    return choose_offer(mind) if mind.weights else robot_offer(mind)


cdef inline int limit_by(const Mind* mind, int card) noexcept nogil:
    return choose_limit(mind, card) if mind.weights else robot_limit(mind, card)


cdef inline Move scrap_by(const Mind* mind) noexcept nogil:
    return choose_scrap(mind) if mind.weights else robot_scrap(mind)


cdef inline Move purchase_by(const Mind* mind) noexcept nogil:
    return choose_purchase(mind) if mind.weights else robot_purchase(mind)


cdef inline Move firing_by(const Mind* mind) noexcept nogil:
    return choose_firing(mind) if mind.weights else robot_firing(mind)


cdef inline void houses_by(const Mind* mind, Choice* choice) noexcept nogil:
    if mind.weights:
        choose_houses(mind, choice)
    else:
        robot_houses(mind, choice)


cdef inline void think(const Mind* mind, Decision decision, Choice* choice) noexcept nogil:
    move = &choice.move
    move[0] = Move(0, 0, 0)
    if decision == OFFER:
        move.what = offer_by(mind)
    elif decision == BID:
        move.bid = limit_by(mind, mind.table.lot.card)
    elif decision == SCRAP:
        move[0] = scrap_by(mind)
    elif decision == BUY:
        move[0] = purchase_by(mind)
    elif decision == BUILD:
        houses_by(mind, choice)
    elif decision == FIRE:
        move[0] = firing_by(mind)
    elif decision == ATTACH:
        move.what = choose_boosted(mind)
    elif decision == PLACE_TRUST:
        move.what = choose_trust_site(mind) if mind.weights else robot_trust_site(mind)
