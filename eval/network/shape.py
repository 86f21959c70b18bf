"""What all networks have in common, in play and in training."""

INPUTS = 2 * 6 * 64  # ours or theirs, the kind of piece, and its square
WIDTH_STEP, MAX_WIDTH = 64, 1536  # of the hidden layer
BUCKETS, PIECES_IN_BUCKET = 8, 4  # the number of pieces on the board chooses one of several outputs

# Weights are stored as whole numbers, in these fractions of 1.
QA, QB = 255, 64
MAX_OUTPUT_WEIGHT = 127  # times QA, it still fits in 16 bits

# A network learns the log-odds of scoring. One factor for all keeps their scores on one scale,
# so that they can share the search's margins.
CENTIPAWNS_PER_LOGIT = 180
