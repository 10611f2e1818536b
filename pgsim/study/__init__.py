"""Studies. The files here read a study file and plan its cells; the folders do the rest, in this order:

store/ keeps the games, metrics/ says what to measure, analysis/ estimates it, and running/ plays.
"""
