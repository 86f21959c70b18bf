"""`taipan analyse`: an engine's view of games and positions."""
