"""What a position is worth without looking ahead."""

EVALUATIONS = ("material", "pst", "classical")  # the files in `parameters`, weakest first
DEFAULT_EVALUATION = EVALUATIONS[-1]
