"""What all networks have in common, in play and in training."""

INPUTS = 2 * 6 * 64  # of one king bucket: ours or theirs, the kind of piece, and its square
WIDTH_STEP, MAX_WIDTH = 64, 1536  # of the hidden layer

# The square of a side's own king chooses one of several sets of hidden weights. A layout gives
# the king bucket for each square of the files a to d: a1, b1, c1, d1, a2 and so on.
KingLayout = tuple[int, ...]
KING_SQUARES, MAX_KING_BUCKETS = 32, 16
ONE_KING_BUCKET: KingLayout = (0,) * KING_SQUARES

# The number of pieces on the board chooses one of several sets of output weights.
OUTPUT_BUCKETS, PIECES_IN_BUCKET = 8, 4

# The output layer has a head for the advantage, and may have two gates that tell what it is worth.
HEADS = 3
ADVANTAGE, SCALE_FACTOR, INITIATIVE = range(HEADS)
GATE_DIVISOR = 8  # the gates need finer weights, so their sums are divided by this
SOFTSIGN_MIDPOINT = 90  # the advantage, in centipawns, that earns half of the initiative

# Weights are stored as whole numbers: the hidden layer's times QA, and the output's times QB.
QA, QB = 255, 64
MAX_OUTPUT_WEIGHT = 127  # times QA, it still fits in 16 bits

# A network learns the log-odds of scoring. One factor for all keeps their scores on one scale,
# so that they can share the search's margins.
CENTIPAWNS_PER_LOGIT = 180


def buckets_in(layout: KingLayout) -> int:
    return max(layout) + 1
