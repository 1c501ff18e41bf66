"""Read a .phpt file and compare a program's output with its expectation."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

SECTION = re.compile(rb"^--([A-Z_]+)--[^\n]*\n?", re.MULTILINE)
DONE = re.compile(rb"^===DONE===[ \t\r]*$\n?", re.MULTILINE)
BLANK = b" \t\n\r\0\x0b"
PLACEHOLDERS = {
    b"%e": rb"/",
    b"%s": rb"[^\r\n]+",
    b"%S": rb"[^\r\n]*",
    b"%a": rb".+",
    b"%A": rb".*",
    b"%w": rb"\s*",
    b"%i": rb"[+-]?\d+",
    b"%d": rb"\d+",
    b"%x": rb"[0-9a-fA-F]+",
    b"%f": rb"[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[Ee][+-]?\d+)?",
    b"%c": rb".",
    b"%0": rb"\x00",
}
FORMAT_TOKEN = re.compile(rb"(%r.*?%r|%[esSaAwidxfc0])", re.DOTALL)


def normalise(output: bytes) -> bytes:
    return output.replace(b"\r\n", b"\n").strip(BLANK)


def format_to_regex(expectation: bytes) -> bytes:
    """Translate an EXPECTF section."""
    parts = []
    for index, piece in enumerate(FORMAT_TOKEN.split(expectation)):
        if index % 2 == 0:
            parts.append(re.escape(piece))
        else:
            parts.append(PLACEHOLDERS.get(piece) or b"(?:" + piece[2:-2] + b")")
    return b"".join(parts)


@dataclass(frozen=True)
class Case:
    """One test: `name` is its path below `root`, the top of PHP's source tree."""

    root: Path
    name: str
    sections: dict[str, bytes]

    @classmethod
    def load(cls, root: Path, name: str) -> "Case":
        path = root / name
        pieces = SECTION.split(path.read_bytes())
        sections = {key.decode(): body for key, body in zip(pieces[1::2], pieces[2::2], strict=False)}
        for key in [key for key in sections if key.endswith("_EXTERNAL")]:
            external = path.parent / sections.pop(key).decode().strip()
            if external.is_file():
                sections[key.removesuffix("_EXTERNAL")] = external.read_bytes()
        if "FILEEOF" in sections:
            sections["FILE"] = sections.pop("FILEEOF").rstrip(b"\r\n")
        if done := DONE.search(sections.get("FILE", b"")):
            sections["FILE"] = sections["FILE"][: done.end()]
        return cls(root, name, sections)

    def text(self, section: str) -> str:
        return self.sections.get(section, b"").decode(errors="surrogateescape")

    def pairs(self, section: str) -> dict[str, str]:
        """The `key=value` lines of an INI or ENV section."""
        lines = (line.partition("=") for line in self.text(section).splitlines())
        return {key.strip(): value.strip() for key, sign, value in lines if sign and not key.startswith(";")}

    def arguments(self) -> list[str]:
        return shlex.split(self.text("ARGS"))

    def expectation(self) -> tuple[str, bytes]:
        """The name and the text of the section that describes the output."""
        for kind in ("EXPECT", "EXPECTF", "EXPECTREGEX"):
            if kind in self.sections:
                return kind, normalise(self.sections[kind])
        return "", b""

    def accepts(self, output: bytes) -> bool:
        kind, expected = self.expectation()
        if kind == "EXPECT":
            return normalise(output) == expected
        pattern = format_to_regex(expected) if kind == "EXPECTF" else expected
        try:
            return bool(kind) and re.fullmatch(pattern, normalise(output), re.DOTALL) is not None
        except re.error:  # PCRE syntax that Python lacks
            return False
