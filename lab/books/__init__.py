"""Making opening books."""
