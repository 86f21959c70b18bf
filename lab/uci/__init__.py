"""The host's side of UCI: naming, starting and driving any engine."""
