"""The game's words for whatever a study can vary: "with 60 Elektro to start", never `start_money = 60`."""

import re
from collections.abc import Iterable
from itertools import groupby

from pgsim.study.labels import one_line
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.words import joined

# Words that begin with {} count something, and [one|many] follows the count. Any others name the rule:
# a switch is played "with" or "without" them, and other rules have them "set to" a value.
RULES = {
    "start_money": "{} Elektro to start",
    "start_bonus": "the starting bonus by place in the order",
    "regions": "{} [region|regions] in play",
    "houses": "{} [house|houses] each",
    "house_costs": "the cost of a city's houses",
    "plant_limit": "{} [plant|plants] allowed per player",
    "payment": "the income table",
    "place_income": "the income by place in the order",
    "outage_penalty": "{} Elektro lost per city in an outage",
    "must_power": "the duty to power every city possible",
    "order_by": "the measure that ranks the players",
    "order_after_auction": "reordering after the auctions",
    "city_spaces": "the special city spaces",
    "start_cities": "the starting cities",
    "second_network": "the fee for a second network",
    "route_cap": "the cap on a route's cost",
    "step2_cities": "{} [city|cities] to begin Step 2",
    "end_cities": "{} [city|cities] to end the game",
    "step2_by_card": "a card that begins Step 2",
    "step2_by_round": "the latest round for Step 2",
    "end_by_round": "the last round of the game",
    "full_zone": "the rule that a full board moves the game on",
    "step2_replaced": "a new plant as Step 2 begins",
    "step2_in_bureaucracy": "the wait between Step 2 and Step 3",
    "cities_break_ties": "cities as the last tie-breaker",
    "round_limit": "the round limit",
    "plants_out": "the plants left in the box",
    "regional_plants": "the regional plants",
    "opening_market": "the opening market",
    "market_size": "{} [plant|plants] in the market",
    "top_cards": "the top of the deck",
    "near_top": "the plants near the top of the deck",
    "removed_fixed": "{} [plant|plants] removed unseen",
    "highest_plug": "the highest plug card",
    "opening_includes": "the plants that always open the market",
    "plug_on_top": "a plug card on top of the deck",
    "spare_plugs_on_top": "all spare plug cards on top of the deck",
    "under_top_card": "the plants under the top card",
    "removed_plugs": "{} plug [card|cards] removed unseen",
    "removed_sockets": "{} socket [card|cards] removed unseen",
    "never_removed": "the kinds of plant never removed",
    "step2_cards": "the plants held back for Step 2",
    "cards_under_step3": "{} [plant|plants] under the Step 3 card",
    "plants_on_sale": "{} [plant|plants] on sale",
    "discount_token": "the discount token",
    "discount_minimum": "the discounted plant's lowest bid",
    "discount_share": "the discounted bid, in per cent of the plant's number,",
    "discount_removal": "removal of the unsold discounted plant",
    "culling": "culling",
    "unsold_removal": "removal after a round with no sale",
    "unsold_count": "{} [plant|plants] removed after a round with no sale",
    "first_pass_removes": "removal of a plant at the first pass",
    "fifth_eco_on_sale": "the early sale of eco plants",
    "smallest_leaves_each_round": "removal of the lowest plant each round",
    "never_buried": "the kinds of plant never put under the deck",
    "step2_buries": "{} [plant|plants] put under the deck each round of Step 2",
    "step1_banned": "the kinds of plant banned in Step 1",
    "planned_market": "the size of the planned market",
    "planned_draws": "the planned market's fewest draws",
    "tokens": "the supply of fuel",
    "prices": "the fuel prices",
    "start_fuel": "the fuel on sale at the start",
    "refill": "the fuel refill",
    "hybrid": "the fuels of hybrid plants",
    "storage_runs": "{} [run|runs] of fuel stored per plant",
    "extra_burn": "the extra fuel burned",
    "one_token_turns": "fuel bought one token at a time",
    "price_caps": "the caps on fuel prices",
    "step3_surcharge": "{} Elektro of surcharge on fuel in Step 3",
    "glut": "the fuels that get cheaper in a glut",
    "uranium_mines": "uranium mines",
    "north": "the second fuel market",
    "coal_storage": "the coal storage",
    "coal_storage_price": "the price of stored coal",
    "nuclear_phase_out": "the nuclear phase-out",
    "phase_out_plant": "the plant that starts the phase-out",
    "nuclear_regions": "the regions that allow nuclear power",
    "garbage_rebate_city": "the city with cheaper garbage",
    "trust": "the Trust",
    "trust_houses": "{} [house|houses] for the Trust",
    "beginner": "the beginner rules",
    "beginner_cities": "{} [city|cities] to end the beginner game",
    "promos": "the promo cards",
    "promo_minimum": "the lowest bid for a promo card",
    "plants": "the deck",
    "plant_changes": "the changed plants",
}
OTHER_KEYS = {
    "players": "{} [player|players]",
    "edition": "the edition",
    "map": "the map",
    "zone": "the regions in play",
    "strategies": "the strategies",
    "population": "the players",
    "house_rules": "the house rules",
    "links": "the links",
    "tolls": "the tolls",
    "arm": "the variant",
}
# By a dotted key's first part and its length. <1> and <2> are its later parts.
DOTTED = {
    ("start_bonus", 2): "{} extra Elektro for the player who starts <1st>",
    ("place_income", 2): "{} Elektro a round for the player who is <1st>",
    ("house_costs", 2): "{} Elektro for a city's <1st> house",
    ("start_fuel", 2): "{} <1> on sale at the start",
    ("tokens", 2): "{} <1> [token|tokens] in the game",
    ("refill", 2): "the <1> refill",
    ("refill", 3): "{} <1> refilled each round of Step <2>",
    ("prices", 2): "the <1> prices",
    ("plant_changes", 2): "plant <1>",
    ("links", 3): "the link from <1> to <2>",
    ("strategies", 2): "the players' <1>",
    ("strategies", 3): "<1>'s <2>",
    ("house_rules", 3): "<1>'s <2>",
}
EDITIONS = {
    "original": "the original edition",
    "recharged": "Recharged",
    "megawatts": "Mégawatts",
    "deluxe": "Deluxe",
}
PREPOSITIONS = ("with", "without", "on", "in")


def phrase(key: str, value: object) -> str:
    """A key's value as it stands in a sentence. It begins with one of `PREPOSITIONS`."""
    text = one_line(value) if value is not None else "none"
    if special := _special(key, text):
        return special
    words = _words(key)
    if isinstance(value, bool):
        return f"{'with' if value else 'without'} {quantity(key)}"
    if text == "none":
        return f"without {quantity(key)}"
    if words.startswith("{}"):
        return f"with {text}{_counted(words[2:], text)}"
    return f"with {words} set to {text}"


def quantity(key: str) -> str:
    """What a key measures, for an axis or a heading: "Elektro to start"."""
    return _counted(_words(key).removeprefix("{} "), "many").rstrip(",")


def subject(key: str) -> str:
    """The same as the subject of a sentence: "the number of players"."""
    if not _words(key).startswith("{}"):
        return quantity(key)
    return f"the {'number of ' * ('[' in _words(key))}{quantity(key)}"


def increase(key: str, step: float) -> str:
    """A step along a numeric key: "10 more Elektro to start"."""
    words, size = _words(key), f"{step:g}"
    if not words.startswith("{}"):
        return f"{size} added to {quantity(key)}"
    more = "additional" if size == "1" and "[" in words else f"{size} more"
    return more + _counted(words[2:], size)


def combined(phrases: Iterable[str]) -> str:
    """Several phrases as one: "with 5 players and the Trust, on italy"."""
    parts = []
    for first, alike in groupby(filter(None, phrases), lambda text: text.split(" ")[0]):
        rests = [text.partition(" ")[2] for text in alike]
        last = " or " if first == "without" else " and "
        parts.append(f"{first} {last.join(filter(None, [', '.join(rests[:-1]), rests[-1]]))}")
    return ", ".join(parts)


def _words(key: str) -> str:
    head, *parts = key.split(".")
    whole = (RULES | OTHER_KEYS).get(head, head.replace("_", " "))
    if not parts:
        return whole
    words = DOTTED.get((head, len(parts) + 1))
    if words is None:
        return f"{quantity(head)} ({', '.join(parts)})"
    names = [*parts[:-1], parts[-1].replace("_", " ")]
    places = dict(zip("123456", ORDINALS, strict=True))
    fills = {"<1>": names[0], "<2>": names[-1], "<1st>": places.get(names[0], names[0])}
    return re.sub("|".join(fills), lambda found: fills[found[0]], words)


def _counted(words: str, how_many: str) -> str:
    return re.sub(r"\[(\w+)\|(\w+)]", r"\1" if how_many == "1" else r"\2", words)


def _special(key: str, text: str) -> str:
    """The phrase for a key whose value is a name, or a list of names. Empty for any other key."""
    names = text.split(", ")
    match key:
        case "arm":
            return text if text.partition(" ")[0] in PREPOSITIONS and " " in text else f"with {text}"
        case "map":
            return f"on {text}"
        case "edition":
            return f"in {EDITIONS.get(text, f'the {text} edition')}"
        case "zone":
            return "in any regions" if text == "any" else f"in the regions {joined(names)}"
        case "population":
            return f"with {text} at the table"
        case "strategies":
            runs = [(name, len(list(seats))) for name, seats in groupby(names)]
            table = " + ".join(name if seats == 1 else f"{seats} × {name}" for name, seats in runs)
            return f"with {table} at the table"
        case "opening_market":
            return f"with a {text} opening market"
        case "order_by":
            return "with a fixed order" if text == "fixed" else f"with the order set by {text}"
        case "promos" | "house_rules":
            noun = "promo card" if key == "promos" else "house rule"
            return f"with no {noun}s" if text == "none" else _listed(noun, text)
    return ""


def _listed(noun: str, text: str) -> str:
    """A house rule may have its fields in brackets, and the commas in those part no names."""
    names = [name.replace("(", " (").replace(" = ", " ") for name in re.split(r", (?![^(]*\))", text)]
    return f"with the {noun}{'s' * (len(names) > 1)} {joined(names)}"
