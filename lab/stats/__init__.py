"""From games to figures: Elo, the SPRT, ratings, and how they are shown."""
