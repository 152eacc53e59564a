"""Maps, heights, rows and errors as values."""

import numpy as np
import pytest

import slimelab


def test_a_map_has_the_chunks_and_draws_them(tmp_path):
    drawn = slimelab.map(seed="Glacier", center=(5, -7), radius=6, out=tmp_path / "map.png")
    x, z = drawn.x0 + np.arange(13), drawn.z0 + np.arange(13)[:, None]
    assert (drawn.x0, drawn.z0) == (-1, -13)
    assert np.array_equal(drawn.slime, slimelab.is_slime("Glacier", x, z))
    assert drawn.png == (tmp_path / "map.png").read_bytes()
    assert drawn.svg.startswith("<svg")
    assert str(drawn).startswith(drawn.caption)


def test_a_map_of_several_seeds_has_their_odds():
    drawn = slimelab.map(seed=range(10), x0=0, z0=0, width=4, height=3)
    slime = slimelab.is_slime(np.arange(10)[:, None, None], np.arange(4), np.arange(3)[:, None])
    assert np.allclose(drawn.slime, slime.mean(axis=0))


def test_a_hit_has_the_height_to_stand_at():
    sites = slimelab.farm(seed=1, radius=20, mask="spawn", stand=-31).hits
    assert set(sites["block_y"]) == {-31}
    assert set(slimelab.largest("group", seed=1, radius=20).hits["block_y"]) == {-58}


@pytest.mark.parametrize(
    ("keywords", "key", "remedy"),
    [
        ({"edition": "bedrock", "simulation_distance": 5}, "simulation_distance", "as outer="),
        ({"edition": "bedrock", "mask": "spawn"}, None, 'give mask="blocks"'),
        ({"seed": 1, "best": " --max-hits"}, "best", "--max-hits"),
        ({"seed": 0.5}, "seed", "int or a str"),
    ],
)
def test_an_error_has_its_keyword(keywords, key, remedy):
    with pytest.raises(slimelab.BadInput) as refused:
        slimelab.farm(**keywords)
    assert refused.value.key == key
    assert remedy in str(refused.value)
