"""What a position is worth without looking ahead."""

CLASSICAL, NETWORK_NAME = "classical", "nnue"
EVALUATIONS = ("material", "pst", CLASSICAL)  # weakest first
DEFAULT_EVALUATION = EVALUATIONS[-1]
