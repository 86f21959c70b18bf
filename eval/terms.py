"""The terms of the evaluation. Each is declared once, here.

A declaration reserves the term's weights and gives the index of the first. The parameter file,
the breakdown of a score and the tuner's coefficients all follow from it.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    group: str
    name: str
    shape: tuple[int, ...]
    meaning: str
    first: int

    @property
    def key(self) -> str:
        return f"{self.group}.{self.name}"

    @property
    def indices(self) -> range:
        return range(self.first, self.first + math.prod(self.shape))


TERMS: list[Term] = []
BOARD = (8, 8)  # as a diagram, from White's side: a8 comes first
PIECE_NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")


def term(key: str, shape: tuple[int, ...] = (), meaning: str = "") -> int:
    group, name = key.split(".")
    first = TERMS[-1].indices.stop if TERMS else 0
    TERMS.append(Term(group, name, shape, meaning, first))
    return first


MATERIAL = min(term(f"material.{name}") for name in PIECE_NAMES[:-1])
PIECE_SQUARE = min(term(f"pst.{name}", BOARD) for name in PIECE_NAMES)

# A list "by rank" starts at the side's own first rank. One "by file" runs from edge to centre.
BY_RANK, BY_FILE, BY_VICTIM = (8,), (4,), (5,)

KNIGHT_MOBILITY = term("mobility.knight", (9,), "by the number of useful squares it attacks")
BISHOP_MOBILITY = term("mobility.bishop", (14,))
ROOK_MOBILITY = term("mobility.rook", (15,))
QUEEN_MOBILITY = term("mobility.queen", (28,))

ISOLATED_PAWN = term("pawns.isolated", BY_FILE, "by file, from the edge to the centre")
DOUBLED_PAWN = term("pawns.doubled", BY_FILE, "by file")
BACKWARD_PAWN = term("pawns.backward", (), "left behind by its neighbours, and cannot advance")
EXPOSED_PAWN = term("pawns.exposed", (), "isolated or backward, on a file open to the enemy")
SUPPORTED_PAWN = term("pawns.supported", BY_RANK, "defended by a pawn; by rank, from the first")
PHALANX_PAWN = term("pawns.phalanx", BY_RANK, "has a pawn beside it; by rank")

PASSED_PAWN = term("passed.rank", BY_RANK, "no enemy pawn can stop it; by rank, from the first")
PASSED_FILE = term("passed.file", BY_FILE, "by file, from the edge to the centre")
PASSED_OWN_KING = term("passed.own_king", BY_RANK, "for each step of its king from it; by rank")
PASSED_ENEMY_KING = term("passed.enemy_king", BY_RANK, "for each step of the other king")
PASSED_BLOCKED = term("passed.blocked", BY_RANK, "a piece stands before it")
PASSED_SAFE_STEP = term("passed.safe_step", BY_RANK, "the square before it is free and unattacked")
PASSED_SAFE_PATH = term("passed.safe_path", BY_RANK, "so are all up to the last rank")
PASSED_UNSTOPPABLE = term("passed.unstoppable", (), "outruns a king that has no pieces to help")

SHELTER = term("king.shelter", (4, 8), "nearest own pawn ahead, by file and rank; first: none")
STORM = term("king.storm", (4, 8), "nearest enemy pawn ahead, by file and rank; first: none")
BLOCKED_STORM = term("king.blocked_storm", BY_RANK, "the same, stopped by a pawn; by rank")
ZONE_ATTACK = term("king.zone_attack", (4,), "each square near the enemy king; knight to queen")
SAFE_CHECK = term("king.safe_check", (4,), "each safe square to check from; knight to queen")
UNSAFE_CHECK = term("king.unsafe_check", (), "each other square to check from")
KING_PRESSURE = term("king.pressure", (2, 16), "by attackers and weak squares; without, with queen")
KING_OPEN_LINES = term("king.open_lines", (), "each square from which an enemy queen would check")

PAWN_THREAT = term("threats.by_pawn", BY_VICTIM, "by victim, from pawn to queen")
KNIGHT_THREAT = term("threats.by_knight", BY_VICTIM)
BISHOP_THREAT = term("threats.by_bishop", BY_VICTIM)
ROOK_THREAT = term("threats.by_rook", BY_VICTIM)
KING_THREAT = term("threats.by_king", (), "on an undefended piece")
HANGING = term("threats.hanging", (), "each attacked and undefended piece")
HANGING_PAWN = term("threats.hanging_pawn")
PUSH_THREAT = term("threats.by_pawn_push", (), "a safe pawn move would attack a piece")
THREAT_ON_MOVE = term("threats.on_move", (), "the side to move attacks a piece with a cheaper one")
RESTRICTION = term("threats.restriction", (), "each square that is contested and weakly held")

BISHOP_PAIR = term("pieces.bishop_pair")
BISHOP_PAWNS = term("pieces.bishop_pawns", (), "each own pawn on the bishop's color")
OUTPOST = term("pieces.outpost", (2,), "defended by a pawn and safe from pawns; knight, bishop")
MINOR_BEHIND_PAWN = term("pieces.minor_behind_pawn")
MINOR_KING_DISTANCE = term("pieces.king_distance", (2,), "each step from its king; knight, bishop")
ROOK_OPEN_FILE = term("pieces.rook_open_file")
ROOK_HALF_OPEN_FILE = term("pieces.rook_half_open_file")
PINNED_PIECE = term("pieces.pinned", (), "to its king")
TEMPO = term("tempo.to_move")

# Games hold too few such endings to tune these by. The group also turns on `endings.scale_factor`.
BARE_KING = term("endings.bare_king", (), "the enemy king is alone, and can be mated by force")
BARE_KING_EDGE = term(
    "endings.edge", (), "the bare king: 3 for a step from the centre, 1 for a square off its cage"
)
BARE_KING_APPROACH = term(
    "endings.approach", (), "each step of the other king toward it, and of a lone bishop's knight"
)
BARE_KING_CORNER = term("endings.corner", (), "each step toward a lone bishop's corner; or all 7")
UNTUNED_GROUPS = ("endings",)

PST_GROUPS = ("material", "pst")
WEIGHT_COUNT = TERMS[-1].indices.stop
