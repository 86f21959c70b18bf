"""Default settings. They stand apart so that `uci` can list them without loading the engine."""

HASH_MB = 16
MOVE_OVERHEAD_MS = 10
BOOK_DEPTH = 20
ELO = 1500
SYZYGY_PROBE_DEPTH = 1
SYZYGY_PROBE_LIMIT = 7
