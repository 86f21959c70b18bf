"""Tunes an engine's numeric options by playing games between slightly different settings."""
