"""The heuristic's parameters. data/parameters.toml gives the meaning, unit and range of each."""

from pgsim.core.players.common.arithmetic cimport CENTS
from pgsim.core.players.interface cimport Agent
from pgsim.core.rng cimport below, keyed
from pgsim.core.state cimport Decision

cdef struct Parameters:
    # Fuel outlook
    int rivals_buy_first
    int price_drift
    int shortage_premium
    int shortage_fear
    int shortage_fear_late
    int rivals_hoard
    int own_demand
    int same_fuel
    # First plant
    int first_plant_power
    int first_plant_fuel
    int first_burn
    int first_fuel_shared
    int first_uranium
    int first_hybrid
    int first_eco
    int low_first_plant
    int first_place
    int first_not_last
    int first_on_top
    int first_rank
    int first_crowding
    int first_future
    int bid_shading_first
    int bid_margin_first
    # Plant value
    int pace
    int clock_cash
    int horizon
    int income_now
    int income_next
    int income_later
    int running_cost
    int running_saved
    int capacity_early
    int capacity_mid
    int capacity_late
    int final_need
    int keeper_size
    int keeper_early
    int keeper_late
    int next_plant
    int base_early
    int base_late
    int stopgap_charge
    int slot_charge
    int stock_kept
    int hybrid_bonus
    int eco_early
    int eco_late
    int uranium_early
    int uranium_late
    int phase_out_charge
    int scrap_by_power
    # Auction
    int wait_early
    int wait_mid
    int wait_late
    int wait_for_future
    int wait_for_cash
    int wait_by_place
    int wait_for_culling
    int wait_without_token
    int reveal_fear
    int discount_appetite
    int bid_shading
    int bid_growth
    int bid_margin
    int fallback_alone
    int fallback_crowded
    int future_weight
    int draw_hope
    int price_driving
    int cash_worth
    int cash_for_fuel
    int cash_for_cities
    int cash_for_growth
    int cash_strain
    # Fuel
    int power_bonus
    int cash_for_building
    int stock_rounds
    int stock_trigger
    int stock_margin
    int stock_insurance
    int insurance_price
    int stock_spite
    int stock_reserve
    int stock_first
    int denial
    int lead_by_city
    int lead_by_cash
    int burn_thrift
    # First city
    int cluster_radius
    int cluster_weight
    int doorstep_radius
    int doorstep_weight
    int outlet_radius
    int outlet_weight
    int outlet_doubt
    int rival_slack
    int crowding_radius
    int crowding_weight
    int nuclear_home
    int first_houses
    # Building
    int city_early
    int city_late
    int city_step2
    int city_step3
    int city_before_step2
    int city_behind
    int city_income_early
    int city_income_late
    int ahead_early
    int ahead_late
    int ahead_growth
    int contest_radius
    int contest_weight
    int contest_centre
    int auction_cash_early
    int auction_cash_late
    int auction_cash_weight
    int cull_worth
    # Tempo
    int place_early
    int place_mid
    int place_late
    int place_step3
    int place_for_fuel
    int first_place_charge
    int last_place_early
    int last_place_late
    int stall
    int stall_lead
    # The end
    int last_auction_reserve
    int own_auction_reserve
    int last_plant_reserve
    int last_fuel_reserve
    int own_fuel_reserve
    int last_city_worth
    int last_wait
    int last_fuel_margin
    int last_rivals_buy
    int last_cold_plant
    int last_draw_weight
    int last_capacity
    int last_cash_share
    int last_stock_reserve
    int end_margin
    int end_insurance
    int end_deterrence
    int patience
    # Clogged market
    int clog_with_culling
    int clog_with_unsold
    int clog_first_plant_power
    int clog_running_cost
    int clog_same_fuel
    int clog_capacity_mid
    int clog_capacity_late
    int clog_keeper_size
    int clog_keeper_early
    int clog_slot_charge
    int clog_wait_early
    int clog_bid_shading
    int clog_cash_worth
    int clog_place_mid
    # Promos and the Trust
    int transformer_worth
    int theme_park_worth
    int contract_worth
    int warehouse_worth
    int promo_cash
    int tax_spending
    int trust_blocking
    # Play
    int noise
    int noise_seed
    int search_budget


cdef inline const Parameters* params_of(const Agent* agent) noexcept nogil:
    return <const Parameters*>agent.parameters


cdef inline int noise_on(const Agent* agent, Decision decision, int option) noexcept nogil:
    """The seeded mistake, in cents, in judging one option in this round."""
    cdef int noise = params_of(agent).noise * CENTS
    if not noise:
        return 0
    return below(keyed(agent.key, agent.table.round << 12 | decision << 8 | option), 2 * noise + 1) - noise
