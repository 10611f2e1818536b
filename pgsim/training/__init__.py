"""Duels between players, and adapting players to rules."""
