"""A compile cache that is shared or damaged costs only time."""

import shutil

import pytest

DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    # Where there is machine code, this lands in it, and leaves the pickle around it whole.
    "garbled": lambda content: content[: (at := content.find(b"\x7fELF") + 700)] + bytes(64) + content[at + 64 :],
}


@pytest.mark.slow
def test_a_shared_and_then_damaged_cache_gives_the_same_results(start, folder):
    def begin(cache):
        return start("run", "s.toml", "--json", "--set", "horizon=1e5", env={"TUI_BANDITS_CACHE": str(folder / cache)})

    def end(job):
        return *job.communicate(), job.returncode

    right, *others = map(end, [begin("cache") for _ in range(3)])
    assert (right[1:], others) == (("", 0), [right] * 2)
    assert sorted(file.suffix for file in folder.glob("cache/**/*.*")) == [".nbc", ".nbi"]
    for suffix in ("nbc", "nbi"):
        for name, damage in DAMAGE.items():
            (file,) = shutil.copytree(folder / "cache", folder / f"{name}-{suffix}").rglob(f"*.{suffix}")
            file.write_bytes(damage(file.read_bytes()))
            assert end(begin(f"{name}-{suffix}")) == right, (name, suffix)


@pytest.mark.slow
def test_loops_compiled_side_by_side_are_the_ones_that_are_used(start, folder):
    outputs = []
    for jobs in (1, 3):
        env = {"TUI_BANDITS_CACHE": str(folder / f"cache-{jobs}")}
        outputs.append(start("run", "baselines", "--json", "--jobs", jobs, env=env).communicate())
    alone, together = (sorted(file.name for file in folder.glob(f"cache-{jobs}/**/*.nbc")) for jobs in (1, 3))
    assert (outputs[1], together, len(alone)) == (outputs[0], alone, 3)
