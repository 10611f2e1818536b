"""Puts a decision to the robot or to the heuristic."""

from pgsim.core.players.bidding cimport choose_boosted, choose_limit, choose_offer, choose_scrap
from pgsim.core.players.building cimport choose_houses
from pgsim.core.players.buying cimport choose_firing, choose_purchase
from pgsim.core.players.mind cimport Choice, Mind
from pgsim.core.players.robot cimport (
    robot_firing, robot_houses, robot_limit, robot_offer, robot_purchase, robot_scrap, robot_trust_site,
)
from pgsim.core.players.siting cimport choose_trust_site
from pgsim.core.state cimport ATTACH, BID, BUILD, BUY, FIRE, OFFER, PLACE_TRUST, SCRAP, Decision


cdef inline void think(const Mind* mind, Decision decision, Choice* choice) noexcept nogil:
    cdef bint robot = mind.weights == NULL
    move = &choice.move
    if decision == OFFER:
        move.what = robot_offer(mind) if robot else choose_offer(mind)
    elif decision == BID:
        move.bid = robot_limit(mind, mind.table.lot.card) if robot else choose_limit(mind, mind.table.lot.card)
    elif decision == SCRAP:
        move[0] = robot_scrap(mind) if robot else choose_scrap(mind)
    elif decision == BUY:
        move[0] = robot_purchase(mind) if robot else choose_purchase(mind)
    elif decision == BUILD and robot:
        robot_houses(mind, choice)
    elif decision == BUILD:
        choose_houses(mind, choice)
    elif decision == FIRE:
        move[0] = robot_firing(mind) if robot else choose_firing(mind)
    elif decision == ATTACH:
        move.what = choose_boosted(mind)
    elif decision == PLACE_TRUST:
        move.what = robot_trust_site(mind) if robot else choose_trust_site(mind)
