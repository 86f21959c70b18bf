"""The chess formats that all commands share: PGN, EPD and the spellings of moves."""
