"""The words for each event that the engine tells, in the order of RuleEvent in core/rulebook.pxd."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class RuleEvent:
    """Something that the rules do of themselves. Those that name a `rule` are counted in the results."""

    name: str
    # A sentence with {card}, {seat}, {amount}, {glutted} and the {view} that follows; or one for each card.
    story: str | Mapping[str, str] = ""
    rule: str = ""  # the one that it needs
    happening: str = ""  # completes "How often in a game ..."
    at_most_once: bool = False  # in a game


def _leaves(reason: str) -> str:
    return f"Plant {{card}} leaves the game: {reason}."


_PROMO_STORIES = {
    "taxes": "The taxes card is drawn: everybody pays a fifth of their cash before the next firing.",
    "shortage": "The shortage card is drawn: some of the cheapest fuel leaves the market.",
    "surplus": "The surplus card is drawn: some of the dearest fuel is added to the market.",
}

# fmt: off
COUNTED_EVENTS = (
    RuleEvent("discount_sold", "", "discount_token", "the discounted plant is sold"),
    RuleEvent("discount_unsold", _leaves("unsold under the discount token"),
              "discount_token", "the discounted plant leaves unsold"),
    RuleEvent("discount_undercut", _leaves("drawn below the discounted plant, it takes the token along"),
              "discount_token", "a lower plant takes the token off"),
    RuleEvent("culling", _leaves("culled, as a player has at least that many cities"),
              "culling", "a plant is culled"),
    RuleEvent("unsold_removal", _leaves("no plant was sold"),
              "unsold_removal", "a plant leaves as none was sold"),
    RuleEvent("step2_in_bureaucracy", "Step 3 waits for the next round.",
              "step2_in_bureaucracy", "Step 2 holds Step 3 back", at_most_once=True),
    RuleEvent("cities_break_ties", "", "cities_break_ties", "cities break a tie", at_most_once=True),
    RuleEvent("nuclear_phase_out", "The nuclear phase-out begins: no more uranium is added.",
              "nuclear_phase_out", "uranium is phased out", at_most_once=True),
    RuleEvent("coal_storage", "", "coal_storage", "a coal token is bought from the storage"),
    RuleEvent("trust", "The Trust takes plant {card}.", "trust", "the Trust takes a plant"),
    RuleEvent("fifth_eco_on_sale", "", "fifth_eco_on_sale", "an eco plant sells from fifth place"),
    RuleEvent("smallest_leaves_each_round", _leaves("the smallest plant goes each round"),
              "smallest_leaves_each_round", "the smallest plant leaves"),
    RuleEvent("garbage_rebate", "", "garbage_rebate_city", "a garbage token is bought with the rebate"),
    RuleEvent("north", "", "north", "fuel is bought in the north"),
    RuleEvent("promos", _PROMO_STORIES, "promos", "a promo card is drawn"),
    RuleEvent("first_pass_removes", _leaves("a player is the first to pass in this round"),
              "first_pass_removes", "a plant leaves at the round's first pass"),
    RuleEvent("planned_market", _leaves("the planned market has no room for it"),
              "planned_market", "a plant leaves a planned market that is too large"),
    RuleEvent("step1_banned", _leaves("it is banned in Step 1"),
              "step1_banned", "a banned plant is taken out of the market"),
    RuleEvent("step2_by_card", "The Step 3 card is drawn, which brings Step 2, and the deck is shuffled.",
              "step2_by_card", "the Step 3 card brings Step 2", at_most_once=True),
    RuleEvent("glut", "", "glut", "a fuel slides to cheaper places"),
    RuleEvent("uranium_mines", "", "uranium_mines", "a player sells uranium"),
    RuleEvent("outage", "With {view.houses_built} houses built there is an outage: "
              "pay is less by {view.rules.outage_penalty} for each city that a player has.",
              "outage_penalty", "there is an outage"),
    RuleEvent("second_network", "", "second_network", "a player starts a second network"),
    RuleEvent("full_zone", "The zone is full.", "full_zone", "a full zone brings Step 2 or the end"),
    RuleEvent("step2_by_round", "This is the round by which Step 2 begins.",
              "step2_by_round", "the round brings Step 2", at_most_once=True),
    RuleEvent("end_by_round", "This is the round by which the game ends.",
              "end_by_round", "the round brings the end", at_most_once=True),
    RuleEvent("place_income", "", "place_income", "a player gains or pays for a place in the order"),
)
# fmt: on
TOLD_EVENTS = (
    RuleEvent("plant_enters", "Plant {card} enters the market."),
    RuleEvent("plant_buried", "Plant {card} goes under the deck."),
    RuleEvent("flux_removal", _leaves("the flux generator is drawn")),
    RuleEvent("step2_removal", _leaves("the market changes for Step 2")),
    RuleEvent("step3_removal", _leaves("the market shrinks for Step 3")),
    RuleEvent("step3_update", _leaves("in Step 3 the smallest plant goes each round")),
    RuleEvent("step3_drawn", "The Step 3 card is drawn, and the deck is shuffled."),
    RuleEvent("step_begins", "Step {amount} begins."),
    RuleEvent("taxes_buried", "The taxes card is drawn in Step 1, and goes under the deck."),
    RuleEvent("tax_paid", "Seat {seat} pays {amount} in taxes."),
    RuleEvent("step3_drawn_unshuffled", "The Step 3 card is drawn."),
    RuleEvent("banned_buried", "Plant {card} goes under the deck: it is banned in Step 1."),
    RuleEvent("step2_card_buried", "The Step 3 card goes under the deck."),
    RuleEvent(
        "glut_slide",
        "A glut: the {glutted} is {amount} short of its refill, and slides that many places.",
    ),
    RuleEvent("paid_for_end", "Seat {seat} is paid {amount} all the same."),
    RuleEvent("paid_for_place", "Seat {seat}'s place in the order brings {amount:+} Elektro."),
)
EVENTS = (*COUNTED_EVENTS, *TOLD_EVENTS)
