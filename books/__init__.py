"""The opening book and the match openings that ship with Taipan."""

from pathlib import Path

BOOK = Path(__file__).with_name("taipan.bin")
OPENINGS = Path(__file__).with_name("openings.epd")
