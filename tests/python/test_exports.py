"""Each export, read back as the game or the mod would read it."""

import csv
import struct
import zlib
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import nbt
import pytest

import slimelab

NAME = 'a:b, <c> & "d" \U0001f7e9\nsay hi\\'
SITE = {"seed": "Glacier", "game_version": "1.21.4", "center": (-602, 618), "radius": 12}
ENDINGS = ("txt", "points", "litematic", "mcfunction", "csv", "png", "svg")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The places of the sites, and the files by their ending."""
    files = {ending: tmp_path_factory.mktemp(ending) / f"farm.{ending}" for ending in ENDINGS}
    hits = slimelab.farm(**SITE, all_positions=True, name=NAME, export=list(files.values())).hits
    places = [(hit["block_x"], hit["stencil"] - 58, hit["block_z"]) for hit in hits]
    assert len(places) > 1
    return places, files


def filled(file):
    blocks = {}
    for line in file.read_text().splitlines():
        if line.startswith("#"):
            assert not line.endswith("\\")
            continue
        command, *numbers, block = line.split(" ")
        x0, y0, z0, x1, y1, z1 = map(int, numbers)
        assert command == "fill"
        assert y0 == y1
        assert 0 < (x1 - x0 + 1) * (z1 - z0 + 1) <= 32768
        blocks |= {(x, y0, z): block for x in range(x0, x1 + 1) for z in range(z0, z1 + 1)}
    return blocks


def is_the_name(text):
    return text.startswith(NAME.split("\n")[0]) and "say hi" in text


def test_xaero(exported):
    places, files = exported
    lines = [line.split(":") for line in files["txt"].read_text().splitlines() if line[0] != "#"]
    assert {(line[0], len(line)) for line in lines} == {("waypoint", 14)}
    assert [tuple(map(int, line[3:6])) for line in lines] == places
    assert is_the_name(lines[0][1].replace("§§", ":"))


def test_voxelmap(exported):
    places, files = exported
    lines = files["points"].read_text().splitlines()
    points = [dict(field.split(":") for field in line.split(",")) for line in lines]
    assert [tuple(int(point[axis]) for axis in "xyz") for point in points] == places
    assert is_the_name(points[0]["name"].replace("~comma~", ",").replace("~colon~", ":"))


def test_the_schematic_and_the_commands_build_the_same(exported):
    ((x, y, z), *_), files = exported
    root = nbt.read(files["litematic"].read_bytes())
    blocks = nbt.schematic_blocks(root)
    about = root["Metadata"]
    size = about["EnclosingSize"]
    assert (root["Version"], about["RegionCount"], about["TotalBlocks"]) == (6, 1, len(blocks))
    assert about["TotalVolume"] == size["x"] * size["y"] * size["z"]
    assert isinstance(about["TimeCreated"], nbt.Long)
    assert is_the_name(about["Name"])
    assert blocks[0, -1, 0] == "minecraft:gold_block"
    moved = {(x + dx, y + dy, z + dz): block for (dx, dy, dz), block in blocks.items()}
    assert moved == filled(files["mcfunction"])


def test_floors_lie_where_slimes_can_spawn(exported):
    ((x, y, z), *_), files = exported
    blocks = filled(files["mcfunction"])
    feet = [(a, b + 1, c) for (a, b, c), block in blocks.items() if "stone" in block]
    assert {place[1] for place in feet} == {-58, -54, -50, -46}
    assert all(24**2 < (a - x) ** 2 + (b - y) ** 2 + (c - z) ** 2 <= 128**2 for a, b, c in feet)
    assert all(slimelab.at(seed="Glacier", game_version="1.21.4", block=feet[::20]))


def test_without_biomes_there_is_a_floor_block_for_each_point():
    best = slimelab.farm(seed=1, mask="spawn", radius=5, export="a.mcfunction").hits[0]
    counts = Counter(filled(Path("a.mcfunction")).values())
    assert counts["minecraft:smooth_stone"] == best["score"]
    assert counts["minecraft:lime_stained_glass"] > 700


def test_the_chunks_and_the_pictures(exported):
    ((x, y, z), *_), files = exported
    rows = list(csv.reader(files["csv"].read_text().splitlines()))[1:]
    chunks = [(int(row[0]), int(row[1])) for row in rows]
    floors = filled(files["mcfunction"]).items()
    assert set(chunks) >= {(a >> 4, c >> 4) for (a, _, c), block in floors if "stone" in block}
    for (cx, cz), row in zip(chunks, rows, strict=True):
        assert slimelab.is_slime("Glacier", cx, cz)
        assert list(map(int, row[2:])) == [16 * cx, 16 * cz, 16 * cx + 15, 16 * cz + 15]

    svg = ElementTree.parse(files["svg"]).getroot()
    labels = [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert any(is_the_name(label) and "1772835215, score" in label for label in labels)
    assert any(f"Stand at {x} {y} {z}. {len(chunks)} slime chunks" in label for label in labels)
    assert {"block z", str(x // 32 * 32), "deep_dark: no slimes"} <= set(labels)

    png = files["png"].read_bytes()
    width, height = struct.unpack(">II", png[16:24])
    assert (width, height) == (2 * int(svg.get("width")), 2 * int(svg.get("height")))
    assert len(zlib.decompress(png[41:-16])) == height * (1 + 3 * width)


@pytest.mark.parametrize(
    ("search", "y"),
    [
        ("farm --y-offset 20", -38),
        ("farm", -58),
        ("farm --game-version 1.16 --mask blocks", 6),
        ("find -n 2", -58),
    ],
)
def test_every_export_has_the_height_of_the_teleport(shell, search, y):
    files = "--export a.txt --export a.points --export a.mcfunction --export a.litematic"
    table = shell(f"slimelab {search} --seed 1 --radius 99 {files}").stdout
    x, _, z = Path("a.txt").read_text().splitlines()[1].split(":")[3:6]
    assert f":{x}:{y}:{z}:" in Path("a.txt").read_text()
    assert f"x:{x},z:{z},y:{y}," in Path("a.points").read_text()
    assert f"/tp @s {x} {y} {z}" in table
    assert filled(Path("a.mcfunction"))[int(x), y - 1, int(z)] == "minecraft:gold_block"
    root = nbt.read(Path("a.litematic").read_bytes())
    assert (root["Version"], root["MinecraftDataVersion"]) == ((5, 2566) if y == 6 else (6, 2860))


def test_no_link_leads_to_a_map_with_another_salt(shell):
    assert "chunkbase" in shell("slimelab farm --seed 1 --radius 9").stdout
    assert "chunkbase" not in shell("slimelab farm --seed 1 --radius 9 --slime-salt 5").stdout


def test_a_pattern_is_exported_nearest_first():
    hits = slimelab.find(seed=0, n=2, radius=500, export=["a.txt", "a.csv"]).hits
    x, z = min(hits[["x", "z"]].tolist(), key=lambda at: at[0] ** 2 + at[1] ** 2)
    assert len(Path("a.txt").read_text().splitlines()) == 1 + len(hits)
    rows = list(csv.reader(Path("a.csv").read_text().splitlines()))[1:]
    assert [(int(row[0]) - x, int(row[1]) - z) for row in rows] == [(0, 0), (1, 0), (0, 1), (1, 1)]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"export": "mine.txt"}, "overwrites nothing"),
        ({"export": "a.schem"}, "must end in"),
        ({"export": "no/a.txt"}, "no folder"),
        ({"export": ["a.txt", "./a.txt"]}, "twice"),
        ({"export": "a.txt", "count_by": "score"}, "only counts"),
        ({"export": "a.txt", "radius": [1, 2]}, "several cases"),
    ],
)
def test_a_bad_export_is_refused_before_the_search(settings, cause):
    Path("mine.txt").write_text("kept")
    with pytest.raises(slimelab.BadInput, match=cause):
        slimelab.farm(seed=0, **{"world": "radius" not in settings, **settings})
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("mine.txt", "kept")]
