"""The rules of chess, and the means to compile them."""
