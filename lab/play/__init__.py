"""`taipan play`: a game against the engine in the terminal."""
