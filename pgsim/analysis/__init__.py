"""From stored games to estimates, effects and verdicts. The deal is the unit of every interval."""
