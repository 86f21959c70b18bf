"""Games between engines, and matches made of them."""
