"""What is played: rules, plants, boards and strategies. Frozen and validated, with no game logic."""
