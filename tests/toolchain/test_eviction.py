"""The build cache stays within its limit."""

import os

import pytest


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def run(asctwin, cache, tmp_path):
    def run(number, **settings):
        source = tmp_path / f"program{number}.cpp"
        source.write_text(f"char large[1 << 20] = {{{number}}};\nint main() {{ return large[1]; }}\n")
        asctwin("run", source, env={"ASCTWIN_CACHE": cache} | settings)

    return run


def programs_in(cache):
    return sorted(path.name for path in cache.glob("*/*/program[0-9]"))


def make_old(cache):
    for path in cache.glob("*/*"):
        os.utime(path, (path.stat().st_mtime - 7200,) * 2)


def test_the_least_recently_used_results_go_first(asctwin, cache, run):
    for number in (1, 2, 3, 1):
        make_old(cache)
        run(number)
    assert "results: 6\nsize: 6." in asctwin("cache", env={"ASCTWIN_CACHE": cache}).stdout
    assert "results: 4\n" in asctwin("cache", "--limit", "5M", env={"ASCTWIN_CACHE": cache}).stdout
    assert programs_in(cache) == ["program1", "program3"]


def test_a_compile_evicts_old_results_but_none_that_may_be_in_use(cache, run):
    run(1)
    make_old(cache)
    run(2, ASCTWIN_CACHE_LIMIT="1G")
    make_old(cache)
    run(1)
    run(3, ASCTWIN_CACHE_LIMIT="1K")
    assert programs_in(cache) == ["program1", "program3"]


def test_clearing_leaves_files_that_are_not_asctwins(asctwin, cache, run):
    run(1)
    theirs = cache / ("a" * 32) / ("b" * 32) / "notes.txt"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    assert "results: 0\n" in asctwin("cache", "--clear", env={"ASCTWIN_CACHE": cache}).stdout
    assert {path.name for path in cache.iterdir()} == {"a" * 32, "scratch"} and theirs.exists()
    run(1)


@pytest.mark.parametrize("size", ["5", "G", "-1M", "1.5G", "5GB", "99999999999G"])
def test_a_bad_size_is_refused(asctwin, size):
    assert f"such as 500M, but is '{size}'" in asctwin("cache", f"--limit={size}", status=2).stderr
