"""What a plant, a city, a place in the order or cash is worth."""
