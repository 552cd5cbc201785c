import hashlib
import shutil

import numpy as np
import pytest
import tifffile
from PIL import Image

from paretoscope.engine.errors import UserError
from paretoscope.engine.reservoir.images import HATEREN_SHAPE, photographs
from paretoscope.engine.reservoir.settings import ReservoirSettings
from paretoscope.engine.reservoir.signal import saccades
from paretoscope.engine.runs.runner import evolve
from tests.support import small_run, small_settings

RAMP = np.linspace(0, 1, 60 * 80).reshape(60, 80)


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("grey.png", (RAMP * 255).astype(np.uint8)),
        ("deep.PNG", (RAMP * 65535).astype(np.uint16)),
        ("colour.jpg", np.dstack([RAMP * 255] * 3).astype(np.uint8)),
        ("clear.png", np.dstack([RAMP * 255] * 4).astype(np.uint8)),
        ("deep.tif", (RAMP * 4000).astype(np.uint16)),
        ("deep-colour.tiff", np.dstack([RAMP * 200] * 3).astype(np.uint16)),
        ("real.tif", RAMP * 1e-3),
    ],
)
def test_ordinary_images_become_grey_from_0_to_1(tmp_path, name, pixels):
    if ".tif" in name:
        tifffile.imwrite(tmp_path / name, pixels)
    else:
        Image.fromarray(pixels).save(tmp_path / name)
    np.testing.assert_allclose(photographs(str(tmp_path), 1, 32)[0], RAMP, atol=0.02)


def test_van_hateren_files_are_big_endian_and_read_in_logarithms(tmp_path):
    light = np.resize([0, 99, 9999], HATEREN_SHAPE)
    light.astype(">u2").tofile(tmp_path / "imk00001.iml")
    np.testing.assert_allclose(photographs(str(tmp_path), 1, 32)[0][0, :3], [0, 0.5, 1], atol=1e-6)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda folder: None, "holds no images"),
        (lambda folder: folder.rmdir(), "does not exist"),
        (lambda folder: (folder / "a.iml").write_bytes(bytes(1000)), "a.iml has 1,000 bytes"),
        (lambda folder: (folder / "a.png").write_text("words"), "a.png cannot be read"),
        (lambda folder: (folder / "a.tif").write_text("words"), "a.tif cannot be read"),
        (lambda folder: Image.effect_noise((9, 9), 50).save(folder / "a.png"), "too small"),
        (lambda folder: Image.new("L", (64, 64), 7).save(folder / "a.png"), "flat"),
    ],
)
def test_unusable_images_are_named_and_no_run_is_made(tmp_path, write, message):
    (tmp_path / "images").mkdir()
    write(tmp_path / "images")
    with pytest.raises(UserError, match=message):
        small_run(tmp_path / "run", "reservoir", images=str(tmp_path / "images"))
    assert not (tmp_path / "run").exists()


def test_the_signal_has_the_papers_length_and_walks_in_small_steps():
    signals = saccades(small_settings("reservoir", scenes=100))
    assert [signals[name]["pixels"].shape for name in ("training", "validation", "fresh")] == [
        (20_000, 16),
        (8000, 16),
        (8000, 16),
    ]
    assert (signals["fresh"]["pixels"] != signals["validation"]["pixels"]).any()
    preview = {name: column[0] for name, column in signals["preview"].items()}
    assert np.abs(np.diff(preview["walk"], axis=0)).max() == 2
    row, column = preview["walk"][3]
    np.testing.assert_allclose(
        signals["training"]["pixels"][3] / 257,
        preview["scene"][row : row + 4, column : column + 4].ravel(),
        atol=1.01,
    )


def test_the_default_signal_is_the_one_that_stored_runs_were_scored_on():
    signals = saccades(ReservoirSettings.parse({}))
    pixels = np.concatenate([signals[name]["pixels"] for name in ("training", "validation", "fresh")])
    assert hashlib.sha256(pixels.astype("<u2").tobytes()).hexdigest()[:16] == "6643cbc8093606ae"


def test_a_run_does_not_need_its_images_again(tmp_path):
    (tmp_path / "images").mkdir()
    Image.effect_noise((64, 64), 50).save(tmp_path / "images" / "a.png")
    run = small_run(tmp_path / "run", "reservoir", images=str(tmp_path / "images"), generations=2)
    shutil.rmtree(tmp_path / "images")
    assert evolve(run).state == "finished"
