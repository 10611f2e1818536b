"""From a study file to stored games: the study, its cells, the runner and the store."""
