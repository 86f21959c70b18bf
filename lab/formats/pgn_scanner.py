"""Finds the tags, the main line and the end of one game in PGN text.

Blank lines and line ends mean nothing here, since programs disagree on where they go. A regular
expression takes each stretch of moves and comments whole, and Python sees only what lies between.
"""

import re
from dataclasses import dataclass, field

from lab.formats.movetext import has_moves

DASHES = r"\-:\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}"
DASH = rf"[ ]?[{DASHES}][ ]?"
HALF = r"(?:1/2|½|0[.,]5)"
RESULT = rf"""(?: \*
    | (?<![A-Za-z\d/$]) (?: 1{DASH}0 | 0{DASH}1 | {HALF}{DASH}{HALF} | 1/2 | ½ ) (?!\d(?!\.)|[-/])
)"""
TAG_NAME = r"\w[-\w+\#=:.]*+"
TAG_START = rf"""\[[ \t]*+{TAG_NAME}[ \t]*+["“]"""
MOVE_ONE = r"[ \t]*+1[ ]?\.(?!\.)"

TAG = re.compile(
    rf"""\s*+ \[ [ \t]*+ ( {TAG_NAME} (?: (?:[ ]\w++){{1,3}} (?=[ ]") |) ) [ \t]*+
    (?: " ( [^"\\\n]*+ (?:\\.[^"\\\n]*+){{0,999}} ) " [ \t]*+ \]
      | " ( .{{0,999}}? ) " [ \t]*+ \]  # with quotes or backslashes that are not escaped
      | ( [^\]\n]*+ ) \]?             # with quotes or the bracket missing
    )""",
    re.VERBOSE,
)
PLAIN_TAGS = re.compile(r'(?:\[\w++ "[^"\\\n]*+"\]\n){1,99}', re.ASCII)
ESCAPED = re.compile(r'\\(["\\])')
# A stretch stops at the dash or slash of a result, since to stop at each 0 and 1 would be slow.
# Without the (?!), Python before 3.11.5 would lose its place where the repetition ends.
STOPS = rf"{{();%\[*/½{DASHES}"
STRETCH, STRETCH_IN_A_LINE, PLAIN_STRETCH = (
    re.compile(rf"[^{stops}]*+(?:\{{[^{braces}]*+\}}[^{stops}]*+|-[Oa-h][^{stops}]*+|(?!))*+")
    # To look for one brace is twice as fast as to look for either.
    for stops, braces in ((STOPS, "{}"), (STOPS + r"\n", "{}"), (STOPS + "}", "}"))
)
PLAIN_RESULT = re.compile(r"(?<=\s)(?:1-0|0-1|1/2-1/2)(?=\n)")
BEFORE_THE_DASH = "015., "
BETWEEN_STRETCHES = re.compile(
    rf"""(?P<result>{RESULT}) (?P<remark>[ \t]*+\{{[^{{}}\n]*+\}})?
    | (?P<promotion>(?<=[a-h][18])\([QRBN]\)) | (?P<open>\() | (?P<close>\)) | (?P<comment>\{{)
    | (?P<ignored>;.*|(?<=\n)%.*) | (?P<move_one>\n(?={MOVE_ONE})) | (?P<end>(?={TAG_START})|\Z)
    | (?P<text>[^{BEFORE_THE_DASH}])""",
    re.VERBOSE,
)
NEXT_GAME = rf"{RESULT} (?=\s*+(?:{TAG_START}|\Z)|\s*\n{MOVE_ONE})"
RESULT_BEFORE_NEXT_GAME = re.compile(NEXT_GAME, re.VERBOSE)
BRACE_OR_END_OF_GAME = re.compile(rf"[{{}}] | {NEXT_GAME} | \n\n(?={TAG_START})", re.VERBOSE)


@dataclass(slots=True)
class Scan:
    """One game's progress through `text`. Flaws are listed by their offset in it."""

    text: str
    at: int
    tags: dict[str, str] = field(default_factory=dict)
    main_line: str = ""
    marker: str = ""  # the result that ends the moves, as it is written
    flaws: list[tuple[int, str]] = field(default_factory=list)
    ran_out: bool = False  # so that more text might change the outcome
    kept: list[str] = field(default_factory=list)  # the main line, in pieces
    # Variations and ; comments, each with the number of those pieces before it.
    asides: list[tuple[int, str]] = field(default_factory=list)

    def read_game(self) -> None:
        if self._read_plain_tags() and self._read_plain_moves():
            return
        while self._read_tags():
            start = self.at
            self._read_moves()
            if self.marker or self.ran_out or has_moves(self.main_line):
                return
            # What stands between two tags must not part a game from its moves.
            if (between := self.main_line.strip()) and not between.startswith("{"):
                self.flaws.append((start + 1, "text between tags"))
            self.main_line = ""

    def _read_plain_tags(self) -> bool:
        """Read at once the tags that have a line each and nothing odd, as nearly all do."""
        if not (plain := PLAIN_TAGS.match(self.text, self.at)):
            return False
        parts = plain[0].split('"')
        names = "".join(parts[::2]).lower()[1:-3].split(" ]\n[")
        tags = dict(zip(names, map(str.strip, parts[1::2]), strict=True))
        if len(tags) < len(names):
            return False
        self.tags, self.at = tags, plain.end() - 1
        return True

    def _read_plain_moves(self) -> bool:
        """Read at once the moves that are one stretch up to a result, as most are."""
        stretch = PLAIN_STRETCH.match(self.text, self.at)
        assert stretch
        result, moves = PLAIN_RESULT.match(self.text, stretch.end() - 1), stretch[0][:-1]
        if not result or moves.count("{") != moves.count("}"):
            return False
        self.kept, self.main_line = [moves], moves.replace("\n", " ").strip()
        self.marker, self.at = result[0], result.end()
        return True

    def _read_tags(self) -> bool:
        """Return False if the tags run on into those of the next game."""
        tags, text = self.tags, self.text
        while tag := TAG.match(text, self.at):
            name = tag[1].lower()
            if name in tags and name in ("fen", next(iter(tags))):
                return False
            value = tag[2] or tag[3] or (tag[4] or "").strip(' "“”')
            tags[name] = (ESCAPED.sub(r"\1", value) if "\\" in value else value).strip()
            self.at = tag.end()
        return True

    def _read_moves(self) -> None:
        self.kept, self.asides = [], []
        text, kept = self.text, self.kept
        variations: list[int] = []  # where each open one began
        while True:
            token = self._next_token(is_in_list=not self.tags and not variations)
            kind = token.lastgroup
            if not variations:
                is_text = kind in ("text", "promotion")
                kept.append(text[self.at : token.start()] + (token[0] if is_text else " "))
            self.at = token.end()
            if kind == "open":
                variations.append(token.start())
            elif kind == "close":
                if len(variations) == 1:
                    self.asides.append((len(kept), text[variations[0] : self.at]))
                del variations[-1:]
            elif kind == "ignored" and not variations and token[0][0] == ";":
                self.asides.append((len(kept), token[0]))
            elif kind == "comment":
                comment = self._read_odd_comment()
                kept.append("" if variations else comment)
            elif kind == "move_one":
                break
            elif kind == "end":
                self.ran_out |= self.at == len(text)
                break
            elif token["result"] and (
                not variations or RESULT_BEFORE_NEXT_GAME.match(text, token.start())
            ):
                self.ran_out |= bool(variations) and self.at >= len(text.rstrip())
                self.marker = token["result"]
                kept.append(token["remark"] or "")
                break
        if variations:
            self.flaws.append((variations[0], "a ( is never closed, so the moves end there"))
        self.main_line = "".join(kept).replace("\n", " ").strip()

    def _next_token(self, is_in_list: bool) -> re.Match[str]:
        """Find what ends the stretch. In a list of openings, a line that begins with 1. does."""
        stretch = (STRETCH_IN_A_LINE if is_in_list else STRETCH).match(self.text, self.at)
        assert stretch
        start = self.at + len(stretch[0].rstrip(BEFORE_THE_DASH))
        token = BETWEEN_STRETCHES.search(self.text, start)
        assert token
        return token

    def _read_odd_comment(self) -> str:
        """Read a comment that holds another opening brace, or is never closed.

        If a game ends before that other brace, the comment is taken to end with the game.
        """
        start, end_of_game = self.at - 1, None
        for found in BRACE_OR_END_OF_GAME.finditer(self.text, self.at):
            if found[0] == "}":
                self.at = found.end()
                self.flaws.append((start, "a comment holds a {, so a } may be missing"))
                return self.text[start : self.at]
            if found[0] != "{":
                end_of_game = end_of_game or found.start()
            elif end_of_game:
                break
        else:
            self.ran_out = True
        self.flaws.append((start, "a { is never closed, so the moves end there"))
        self.at = end_of_game or len(self.text)
        return ""
