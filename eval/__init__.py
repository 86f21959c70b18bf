"""What a position is worth without looking ahead."""

CLASSICAL, NETWORK_NAME = "classical", "nnue"
EVALUATIONS = ("material", "pst", CLASSICAL, NETWORK_NAME)  # weakest first
DEFAULT_EVALUATION = EVALUATIONS[-1]
