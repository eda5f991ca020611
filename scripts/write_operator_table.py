"""Writes the tables of docs/reference/lists/native-operators.md. A test fails when it is out of date."""

from __future__ import annotations

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/reference/lists/native-operators.md"
MARK = "<!-- scripts/write_operator_table.py writes the rest. -->\n"


def tables() -> str:
    lines: list[str] = []
    for line in (ROOT / "src/hostops/operators.txt").read_text().splitlines():
        if line.startswith("== "):
            lines += ["", f"## {line[3:]}", "", "| Operator | Header | Types | Computes |", "|---|---|---|---|"]
        elif line and not line.startswith("#"):
            name, header, types, _, meaning = line.split(" | ")
            cells = [f"`aclnn{name}`", f"`{header}`", ", ".join(types.split()), meaning.replace("*", r"\*")]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join([*lines, ""])


def page() -> str:
    text = PAGE.read_text()
    return text[: text.index(MARK)] + MARK + tables()


if __name__ == "__main__":
    PAGE.write_text(page())
