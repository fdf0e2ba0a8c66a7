"""A world that Rust saved continues in each language as it does there, and is written alike."""

import subprocess
from pathlib import Path

import pytest

import rectlide

ROOT = Path(__file__).parents[2]


def run(*command):
    return subprocess.check_output([str(word) for word in command], cwd=ROOT, text=True)


def python(path):
    world, ball, seen = rectlide.World.from_bytes(path.read_bytes()), None, ""
    for step in range(60):
        if step % 20 == 10:
            if ball is not None:
                world.remove(ball)
            ball = world.insert(rectlide.Figures.circle([0, 2], 0.5))
        world.step(1 / 60, gravity=[0.3, -9.8])
        seen += f"{world.checksum():016x} {len(world.events())}\n"
    rectlide.write_scene(path.with_name("end.csv"), world)
    return seen + path.with_name("end.csv").read_text()


def javascript(path):
    return run("node", "bindings/js/test/resume.js", path)


def c(path):
    return run(ROOT / "target/c/resume", path)


@pytest.mark.parametrize("language", [python, javascript, c])
@pytest.mark.parametrize("seed", range(4))
def test_a_world_saved_in_rust_continues(seed, language, tmp_path):
    path = tmp_path / "world.bin"
    expected = run(ROOT / "target/debug/examples/saved", seed, path)
    assert ",sensor," in expected
    assert language(path) == expected


def test_c_has_the_version_and_the_hash_of_python():
    expected = f"{rectlide.__version__} {rectlide.determinism_hash()}\n"
    assert run(ROOT / "target/c/resume") == expected
