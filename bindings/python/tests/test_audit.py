import os
import signal
import warnings
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from distributed import Client, LocalCluster

import rectlide
import rectlide.dask

# The wandering vehicles do not face the way they go.
pytestmark = pytest.mark.filterwarnings("ignore:.*headings disagree")


@pytest.fixture(scope="module")
def log():
    """Vehicles that wander, on clocks of their own, and two that stand in each other."""
    rng = np.random.default_rng(1)
    tracks = []
    for vehicle in range(10):
        walk = rng.normal(0, [0.8, 0.8, 0.1], (120, 3)).cumsum(axis=0) * (vehicle > 1)
        track = pd.DataFrame(walk + [vehicle, 0, 0], columns=["cx", "cy", "angle"])
        tracks.append(track.assign(time=np.arange(120) / 2 + vehicle / 20, id=f"v{vehicle}"))
    whole = pd.concat(tracks).assign(length=2.0, width=1.0)
    return whole.sort_values("time", ignore_index=True)


def assert_same(found, expected):
    for table in ("collisions", "near_misses"):
        pd.testing.assert_frame_equal(
            getattr(found, table), getattr(expected, table), check_exact=True
        )
    assert (found.vehicles, found.samples, found.gaps) == (
        expected.vehicles,
        expected.samples,
        expected.gaps,
    )


def test_files_and_frames_agree(log, tmp_path):
    expected = rectlide.audit(log)
    assert len(expected.collisions) > 5 and len(expected.near_misses) > 5
    shuffled = log.sample(frac=1, random_state=0)
    shuffled.to_csv(tmp_path / "log.csv", index=False)
    assert_same(rectlide.audit(tmp_path / "log.csv"), expected)
    assert_same(
        rectlide.audit(shuffled.rename(columns={"cx": "East", "cy": "CY"}), columns={"cx": "East"}),
        expected,
    )
    from_polars = rectlide.audit(pl.from_pandas(log)).collisions
    assert from_polars.rows() == list(expected.collisions.itertuples(index=False, name=None))
    dated = log.assign(time=pd.to_datetime((log.time * 1000).round(), unit="ms"))
    np.testing.assert_allclose(
        rectlide.audit(dated).collisions.start, expected.collisions.start, atol=2e-3
    )


def test_units_have_the_names_of_the_command_line(log, tmp_path):
    log.assign(time=log.time * 1000).to_csv(tmp_path / "log.csv", index=False)
    found = rectlide.audit(tmp_path / "log.csv", time_unit="ms", length_unit="m")
    np.testing.assert_allclose(found.collisions.end, rectlide.audit(log).collisions.end, atol=1e-3)
    with pytest.raises(ValueError, match="length_unit"):
        rectlide.audit(tmp_path / "log.csv", length_unit="yd")
    with pytest.raises(ValueError, match="frame_rate"):
        rectlide.audit(tmp_path / "log.csv", frame_rate=-1)


def test_a_layout_file_keeps_its_unit(log, tmp_path):
    path = tmp_path / "walls.csv"
    path.write_text("id,cx (mm),cy (mm),w (mm),h (mm)\n0,0,0,125,125\n")
    found = rectlide.audit(log, layout=rectlide.read_scene(path)).collisions
    assert found.equals(rectlide.audit(log, layout=[[0, 0, 0.125, 0.125, 0]]).collisions)
    assert (found["obstacle"] != "").any()


def test_a_layout_and_bad_frames(log):
    walls = rectlide.audit(log, layout=[[0, 0, 0.1, 0.1, 0]]).collisions
    assert ("0", "v0", "a") in set(zip(walls.a, walls.b, walls.obstacle, strict=True))
    assert rectlide.audit(log[:0]).collisions.empty
    with pytest.raises(ValueError, match="row 7: cy"):
        rectlide.audit(log.assign(cy=log.cy.mask(log.index == 7)))
    with pytest.raises(ValueError, match="no column 'width'"):
        rectlide.audit(log.drop(columns="width"))
    with pytest.raises(TypeError, match="Collect a lazy frame"):
        rectlide.audit(pl.from_pandas(log).lazy())


def test_two_workers_give_the_result_of_one_process(log, tmp_path):
    folder = tmp_path / "log"
    folder.mkdir()
    # One part is empty, and one is shorter than the overlap between windows.
    for part, (start, end) in enumerate(
        [(0, 300), (300, 300), (300, 310), (310, 800), (800, 1200)]
    ):
        log[start:end].to_parquet(folder / f"{part}.parquet")
    expected = rectlide.audit(log)
    assert (expected.collisions.end - expected.collisions.start).max() > 55
    marker = str(tmp_path / "killed")

    def kill_own_worker_once(part):
        if len(part) == 490 and not Path(marker).exists():
            Path(marker).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster):
        frame = dd.read_parquet(folder)
        assert_same(rectlide.dask.audit(frame), expected)
        assert_same(
            rectlide.dask.audit(frame.map_partitions(kill_own_worker_once, meta=log[:0])), expected
        )
        assert Path(marker).exists()
        assert rectlide.dask.audit(frame[frame.time < 0]).samples == 0


@pytest.mark.parametrize(("post", "ttc"), [(-6, [1.0]), (3, [])])
def test_an_unsigned_speed_follows_the_positions(post, ttc, tmp_path):
    rows = [
        (t, name, x, v) for t in range(4) for name, x, v in [("fork", -t, 1), ("post", post, 0)]
    ]
    log = pd.DataFrame(rows, columns=["time", "id", "cx", "speed"])
    log = log.assign(cy=0, angle=0, length=2, width=1)
    log.to_csv(tmp_path / "log.csv", index=False)
    found = rectlide.audit(log)
    assert found.near_misses.min_ttc.tolist() == pytest.approx(ttc)
    assert_same(found, rectlide.audit(tmp_path / "log.csv"))
    assert_same(found, rectlide.audit(log.assign(vx=9, vy=9), columns={"speed": "speed"}))


def test_a_frame_in_other_units_is_not_misread(log):
    for field, title in [("time", "timestampMs"), ("cx", "x (mm)"), ("angle", "yaw_deg")]:
        with pytest.raises(ValueError, match="names another unit"):
            rectlide.audit(log.rename(columns={field: title}), columns={field: title})
    with pytest.raises(ValueError, match="'time' holds Time"):
        rectlide.audit(pl.from_pandas(log).with_columns(time=pl.time(8)))
    with pytest.raises(ValueError, match="'time' holds"):
        rectlide.audit(log.assign(time="08:00"))
    with pytest.warns(UserWarning, match="max_gap"):
        rectlide.audit(log.assign(time=log.time * 1000))


def test_an_id_is_one_vehicle_however_it_is_stored(log):
    numbers = log.id.str[1:].astype(int)
    expected = rectlide.audit(log.assign(id=numbers))
    assert_same(rectlide.audit(log.assign(id=numbers.astype(float))), expected)
    assert_same(rectlide.audit(log.assign(id=numbers.astype(str) + " ")), expected)
    with pytest.raises(ValueError, match="row 0: id"):
        rectlide.audit(pl.from_pandas(log).with_columns(id=float("nan")))


LOGS = Path(__file__).parents[3] / "crates" / "rectlide-cli" / "tests" / "logs"


def with_warnings(audit, log, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = audit(log, series=True, **options)
    notes = [str(it.message) for it in caught if it.category is UserWarning]
    return found, [note.removeprefix(f"{log}: ").removeprefix("the frame: ") for note in notes]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("row-key.csv", {}),
        ("row-key.csv", {"columns": {"id": "id"}}),
        ("crossing.csv", {"pet": 1.5}),
        ("flipped-heading.csv", {"clearance": 1}),
        ("reversing.csv", {"angle": "travel", "clearance": 1, "reference": "front_left"}),
        ("highd.csv", {"clearance": 4}),
        ("ngsim.csv", {"clearance": 4}),
        ("ind.csv", {"size": {"pedestrian": (0.4, 0.6)}}),
        ("quat.csv", {}),
        ("latlon-xy.csv", {}),
        ("sumo-csv/fcd.csv", {"clearance": 200}),
    ],
)
def test_files_frames_and_dask_agree_in_results_and_warnings(name, options):
    expected, notes = with_warnings(rectlide.audit, LOGS / name, **options)
    assert len(expected.series) > 0 or "one sample" in notes[-1]
    frame = pd.read_csv(LOGS / name, sep=";" if "sumo" in name else ",")
    with dask.config.set(scheduler="synchronous"):
        for audit, log in [
            (rectlide.audit, frame),
            (rectlide.dask.audit, dd.from_pandas(frame, npartitions=3)),
        ]:
            found, own_notes = with_warnings(audit, log, **options)
            assert_same(found, expected)
            assert found.series.equals(expected.series) and found.breaks.equals(expected.breaks)
            assert own_notes == notes


def test_new_columns_follow_the_old_and_groups_stay_apart(log):
    twice = pd.concat([log.assign(run=1), log.assign(run=2)])
    found, once = rectlide.audit(twice, group="run", pet=1), rectlide.audit(log, pet=1)
    assert " ".join(found.collisions).startswith(
        "a b start end max_depth closing_speed point_x point_y obstacle time sampled"
    )
    second = found.near_misses[found.near_misses.group == "2"].reset_index(drop=True)
    assert second.assign(group="").equals(once.near_misses) and second.pet.notna().any()
    assert once.series is None


def test_a_frame_with_spare_columns_or_wound_angles_still_loads(log):
    expected = rectlide.audit(log)
    spare = log.assign(time_ms=0, CX="x", velocity="fast", speed_kmh=3, date="today")
    with pytest.warns(UserWarning, match="left out"):
        assert_same(rectlide.audit(spare), expected)
    with pytest.warns(UserWarning, match="read as radians"):
        wound = rectlide.audit(log.assign(angle=log.angle + 4 * np.pi))
    assert len(wound.collisions) == len(expected.collisions)
