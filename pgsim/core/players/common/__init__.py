"""What any player may use: routes, fuel and arithmetic."""
