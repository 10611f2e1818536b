"""Turns files and typed values into the model, with every refusal."""
