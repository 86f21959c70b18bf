"""Seeded positions for property tests."""

import random

import chess

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def random_game(seed, chess960=False, plies=200):
    """Yield one board before each move, with that move. Rare kinds of move are favoured."""
    chance = random.Random(seed)
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if chess960 else chess.Board()
    while board.ply() < plies and (moves := sorted(board.legal_moves, key=str)):
        rare = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        modest = [move for move in moves if not board.castling_rights or not spoils(board, move)]
        move = chance.choice(rare if rare and chance.random() < 0.5 else modest or moves)
        yield board, move
        board.push(move)


def spoils(board, move):
    """Tell whether to avoid a move that gives up castling, so that castling comes up at all."""
    is_castler = board.piece_type_at(move.from_square) in (chess.KING, chess.ROOK)
    return is_castler and board.ply() < 40 and move.to_square % 8 != 0


def random_boards(games, every=9, chess960=False):
    return [
        board.copy()
        for seed in range(games)
        for board, _ in random_game(seed, chess960)
        if board.ply() % every == seed % every
    ]


def mate_problems(test_data, moves):
    lines = (test_data / "suites" / f"mate_in_{moves}.epd").read_text().splitlines()
    return [chess.Board(" ".join(line.split()[:4])) for line in lines if line.strip()]


def random_ending(chance, ending):
    """Set up the pieces of a table's name, such as KQvKR. The first side is to move."""
    ours, theirs = ending.split("v")
    pieces = [chess.Piece.from_symbol(symbol) for symbol in ours + theirs.lower()]
    while True:
        board = chess.Board.empty()
        board.set_piece_map(
            dict(zip(chance.sample(chess.SQUARES, len(pieces)), pieces, strict=True))
        )
        if board.is_valid() and not board.is_game_over():
            return board.mirror() if chance.random() < 0.5 else board


def random_won_position(chance, tablebase, ending):
    while tablebase.probe_wdl(board := random_ending(chance, ending)) != 2:
        pass
    return board


def best_defence(tablebase, board):
    """Return the move that loses least, and puts off a capture or pawn move the longest."""

    def resistance(move):
        board.push(move)
        wdl, plies = tablebase.probe_wdl(board), board.halfmove_clock + tablebase.probe_dtz(board)
        board.pop()
        return -wdl, plies

    return max(board.legal_moves, key=resistance)
