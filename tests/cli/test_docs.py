"""The manual: what scripts write of it, its links, and the tutorial's commands."""

import os
import re
import runpy
import sys
from pathlib import Path

import pytest
from support import ROOT, replace_in

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("name", ["write_operator_table.py", "write_compatibility.py"])
def test_a_generated_page_is_up_to_date(name):
    script = runpy.run_path(str(ROOT / "scripts" / name))
    assert script["PAGE"].read_text() == script["page"](), f"run scripts/{name}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("ops/**/*.md")]:
        for path, anchor in re.findall(
            r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub("`[^`\n]+`", "", BLOCK.sub("", page.read_text()))
        ):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert broken == []


def test_the_chinese_tutorial_has_the_same_code():
    english, chinese = (BLOCK.findall((ROOT / "docs" / name).read_text()) for name in ("tutorial.md", "tutorial.zh.md"))
    assert english == chinese


def apply_diff(folder, text):
    header, *lines = text.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    replace_in(folder / header.split()[1], old, new)


def test_the_tutorial_goes_as_it_says(asctwin, tmp_path):
    folder, commands = tmp_path, 0
    settings = {
        "PATH": os.pathsep.join([str(asctwin.path.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    }
    for language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text()):
        if language == "diff":
            apply_diff(folder, text)
        elif language != "console":
            (folder / text.split()[1]).write_text(text)
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            commands += 1
            if command.startswith("cd "):
                folder /= command.split()[1]
                continue
            status = 3 if ": error:" in shown else 1 if ": wrong:" in shown else 0
            printed = asctwin.program("sh", "-c", command, status=status, cwd=folder, env=settings).stdout
            for line in shown.splitlines():
                assert re.search(".*".join(map(re.escape, line.split("..."))), printed), printed
    assert commands >= 10
