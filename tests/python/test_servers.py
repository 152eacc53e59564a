"""The answer is for the world as its save and its server have it."""

import struct
import zipfile
from pathlib import Path

import nbt
import numpy as np
import pytest
from nbt import Long
from saves import SEED, asked, generation, level, put

import slimelab

OVERWORLD = "dimensions/minecraft/overworld"
GENERATOR = "data/minecraft/world_gen_settings.dat"


def world(folder, version="1.21.4", **generator):
    data = level(version, WorldGenSettings=generation(**generator), SpawnX=0, SpawnZ=0)
    put(f"{folder}/level.dat", data)


def paper_world(folder):
    put(f"{folder}/level.dat", level("26.1.2", SpawnX=0, SpawnZ=0))
    put(f"{folder}/{OVERWORLD}/{GENERATOR}", {"data": generation()})


def yaml(file, *lines):
    """Each line is a path with / between its keys, and then its value."""
    tree = {}
    for line in lines:
        *path, last = line.split("/")
        branch = tree
        for key in path:
            branch = branch.setdefault(key.replace("|", "/"), {})
        branch[last] = None

    def text(branch, indent):
        return "".join(
            f"{indent}{key}:\n{text(inner, indent + '  ')}" if inner else f"{indent}{key}\n"
            for key, inner in branch.items()
        )

    put(file, text(tree, "").encode())


def spigot(*lines):
    yaml("server/spigot.yml", *(f"world-settings/{line}" for line in lines))


def paper(file, *lines):
    yaml(f"server/{file}", *(f"entities/spawning/{line}" for line in lines))


def best(**settings):
    return (
        slimelab.farm(best=1, radius=100, **settings)
        .hits[["score", "block_x", "block_z"]][0]
        .item()
    )


def ranges_of(**settings):
    farm = asked(**settings)["farm"]
    return farm["simulation_distance"], farm["spawn_range"], farm["despawn_range"]


def zipped(name, folder, inside=""):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in Path(folder).rglob("*"):
            archive.write(file, inside + str(file.relative_to(folder)))


def bedrock_level(header=10, tick_range=4):
    name = b"serverChunkTickRange"
    tags = b"\n\0\0\3" + struct.pack("<H", len(name)) + name + struct.pack("<ib", tick_range, 0)
    return (struct.pack("<ii", header, len(tags)) if header else b"") + tags


def test_the_salt_of_a_new_paper_server():
    paper_world("server/world")
    put("server/server.properties", b"level-name=world\n")
    spigot("default/seed-slime: 987234911", "minecraft:overworld/seed-slime: 777")
    assert best(save="server") == (37391, 343, -286)
    for save in ["server/world/", f"server/world/{OVERWORLD}/{GENERATOR}", "server/spigot.yml"]:
        assert asked(save=save) == asked(save="server")


def test_the_salt_of_a_nested_world_by_every_way_to_it():
    world("server/worlds/a/main")
    put("server/server.properties", b"level-name=worlds/a/main\nlevel-seed=5\n")
    spigot("default/seed-slime: 1", "worlds|a|main/seed-slime: 0x3039")
    assert best(save="server") == (36465, 654, -1530)
    Path("link").symlink_to("server/worlds/a/main")
    zipped("backup.zip", "server", "old/server/")
    for save in ["link", "link/level.dat", "server/worlds/a/main", "backup.zip"]:
        assert asked(save=save) == asked(save="server")
    assert asked(seed_file="server/server.properties")["slime_salt"] == 12345


def test_the_salt_of_a_world_that_lies_elsewhere_or_in_another_case():
    world("disk/big")
    put("server/server.properties", b"level-name=World\n")
    Path("server/world").symlink_to("../disk/big")
    spigot("World/seed-slime: 3", "world-nether/seed-slime: 4", "world_nether/seed-slime: 5")
    assert asked(save="server")["slime_salt"] == asked(save="server/world")["slime_salt"] == 3


@pytest.mark.parametrize(
    ("spelt", "salt"),
    [
        *[(text, 12345) for text in ["12_345", "0x30_39", "030071", "+12345", "1.2345e4"]],
        ("-0b101", -5),
        ("1:30", 90),
        (2**70 + 9, 9),
        ("'12345'", 7),
    ],
)
def test_a_salt_is_read_as_the_server_reads_it(spelt, salt):
    world("server/world")
    spigot("default/seed-slime: 7", f"world/seed-slime: {spelt}")
    assert asked(save="server/world")["slime_salt"] == salt


@pytest.mark.parametrize(
    ("properties", "settings", "ranges"),
    [
        ("simulation-distance=5\nview-distance=3", None, (5, 8, 128)),
        ("view-distance=10", ["default/mob-spawn-range: 6"], (8, 6, 128)),
        ("view-distance=5", ["default/view-distance: default"], (8, 5, 128)),
        ("view-distance=5", ["default/view-distance: 7"], (8, 7, 128)),
        ("simulation-distance=10", ["world/simulation-distance: 4"], (4, 8, 128)),
    ],
)
def test_a_server_gives_its_ranges(properties, settings, ranges):
    world("server/world")
    put("server/server.properties", properties.encode())
    if settings:
        spigot(*settings)
    assert ranges_of(save="server") == ranges_of(save="server", fewest=True) == ranges
    flags = {"simulation_distance": ranges[0], "spawn_range": ranges[1]}
    assert best(save="server") == best(seed=SEED, game_version="1.21.4", **flags)
    assert ranges_of(save="server", simulation_distance=9, spawn_range=8) == (8, 8, 128)


def test_a_single_player_has_the_distance_of_their_options():
    world("game/saves/Home")
    put("game/options.txt", b"version:4189\nsimulationDistance:6\n")
    assert ranges_of(save="game/saves/Home") == (6, 8, 128)


@pytest.mark.parametrize(
    "file",
    [
        "config/paper-world-defaults.yml",
        "world/paper-world.yml",
        f"world/{OVERWORLD}/paper-world.yml",
        "paper.yml",
    ],
)
def test_papers_limits_wherever_it_keeps_them(file):
    world("server/world")
    lines = ["slime-spawn-height/slime-chunk/maximum: -50.0", "despawn-ranges/monster/hard: 96"]
    if file == "paper.yml":
        yaml("server/paper.yml", *(f"world-settings/default/{line}" for line in lines))
    else:
        paper("config/paper-world-defaults.yml", "despawn-ranges/monster/hard: 50")
        paper(file, *lines)
    farm = asked(save="server/world")["farm"]
    assert (farm["floors"], farm["despawn_range"]) == ([-58, -54], 96)
    x, z = slimelab.find(seed=SEED, n=1, nearest=1).hits[["block_x", "block_z"]][0]
    high = slimelab.at(save="server/world", block=(x, -50, z))[0]
    assert (high.why_not, high.nearest) == (["y is not below -50"], (x, -51, z))
    with pytest.raises(slimelab.BadInput, match="from -63 to -51"):
        slimelab.farm(save="server/world", floors=-50)


def test_a_setting_that_cannot_be_applied_is_named():
    world("server/world")
    spigot("default/mob-spawn-range: 6")
    for settings in [{"mask": "chunks"}, {"y_offset": 20}]:
        with pytest.raises(slimelab.BadInput, match="the spawn range 6"):
            slimelab.farm(save="server/world", **settings)
        assert asked(save="server/world", spawn_range=8, **settings)
    paper("world/paper-world.yml", "despawn-ranges/monster/hard/vertical: 32")
    with pytest.raises(slimelab.BadInput, match="despawn-ranges: 128 across and 32 up"):
        slimelab.farm(save="server/world")
    assert slimelab.find(save="server/world", n=1, radius=5).count > 0
    assert ranges_of(save="server/world", despawn_range=64) == (8, 6, 64)


def test_every_chunk_may_be_a_slime_chunk(shell):
    paper_world("server/world")
    paper(f"world/{OVERWORLD}/paper-world.yml", "all-chunks-are-slime-chunks: true")
    assert all(slimelab.at(save="server/world", block=[(16 * x, 0, 0) for x in range(30)]))
    for command in ["farm", "find -n 2", "find -n 1 --world", "largest group"]:
        done = shell(f"slimelab {command} --save server/world")
        assert (done.returncode, "/tp" in done.stdout) == (0, False)
        assert "Every chunk is a slime chunk" in done.stdout
    found = slimelab.find(save="server/world", n=2, out="run")
    assert (found.count, found.complete) == (0, False)
    assert slimelab.replay("run")
    for command in ["map", "find -n 2 --count"]:
        assert "Every chunk is" in shell(f"slimelab {command} --save server/world").stderr


@pytest.mark.parametrize(
    "generator",
    [
        {"biome_source": {"type": "minecraft:fixed", "biome": "minecraft:mushroom_fields"}},
        {"type": "minecraft:flat", "settings": {"biome": "minecraft:the_void"}},
    ],
)
def test_a_world_of_one_biome_may_have_no_slimes(shell, generator):
    world("world", **generator)
    assert (
        slimelab.farm(save="world").count == slimelab.farm(save="world", mask="blocks").count == 0
    )
    assert "No slime can spawn anywhere" in shell("slimelab farm --save world").stdout
    x, z = slimelab.find(save="world", n=1, nearest=1).hits[["block_x", "block_z"]][0]
    spot = slimelab.at(save="world", block=(x, 0, z))[0]
    assert (spot.slime, bool(spot), spot.nearest) == (True, False, None)


def test_bedrock_has_the_range_of_its_simulation_distance():
    near, far = (best(edition="bedrock", outer=outer) for outer in (44, 128))
    assert best(edition="bedrock") == near != far == best(edition="bedrock", simulation_distance=6)
    with pytest.raises(slimelab.BadInput, match="not known for the simulation distance 5"):
        best(edition="bedrock", simulation_distance=5)
    for distance, wanted in [(4, near), (8, far)]:
        put(
            "b.properties", f"server-portv6=19133\ntick-distance={distance}\nlevel-seed=12".encode()
        )
        assert best(save="b.properties") == best(seed_file="b.properties") == wanted
        for header in (10, 3, None):
            put("pocket/level.dat", bedrock_level(header, distance))
            zipped("a.mcworld", "pocket")
            assert best(save="pocket") == best(save="a.mcworld") == wanted
    Path("b.properties").rename("b.txt")
    with pytest.raises(slimelab.BadInput, match="Bedrock"):
        best(seed_file="b.txt")


def test_a_square_ends_at_the_world_border():
    last = 1_874_998
    for center in [(29_999_000, 0), (29_999_950, -29_999_950), (30_000_500, 0)]:
        cut = slimelab.farm(seed=1, center_block=center, radius=200)
        rectangle = cut.record["cases"][0]["question"]["region"]
        assert rectangle["x0"] + rectangle["width"] - 1 == last - 8
        assert (
            cut.hits["score"].tolist() == slimelab.farm(seed=1, **rectangle).hits["score"].tolist()
        )
    near = {"seed": 1, "center": (last, 0), "radius": 400}
    both = slimelab.find(**near, any_of=["#", "#?#"]).hits
    assert [both["x"][both["stencil"] == index].max() for index in (0, 1)] == [last, last - 2]
    assert slimelab.largest("group", **near | {"center": (last + 300, 0)}).hits["x"].max() <= last
    assert slimelab.find(seed=1, n=1, x0=last + 1, z0=0, width=9, height=9).count > 0
    with pytest.raises(slimelab.BadInput, match="center_block"):
        slimelab.farm(seed=1, center=(20_000_000, 0))


def test_a_zip_is_read_within_limits():
    world("saves/Home")
    zipped("Home.zip", "saves")
    assert best(save="Home.zip") == (38411, -140, -761)
    world("saves/Home_nether")
    zipped("Home.zip", "saves")
    assert asked(save="Home.zip") == asked(save="saves/Home")
    world("saves/Other")
    zipped("two.zip", "saves")
    put("cut.zip", Path("Home.zip").read_bytes()[:200])
    put("bomb/level.dat", bytes(17 << 20))
    zipped("bomb.zip", "bomb")
    put("photos/a.txt", b"")
    zipped("none.zip", "photos")
    put("icon.png", b"\x89PNG\r\n")
    for save, cause in [
        ("two.zip", "several worlds"),
        ("cut.zip", "cut short"),
        ("bomb.zip", "limit of 16 MiB"),
        ("none.zip", "holds no world"),
        ("icon.png", "not a save, but a picture"),
        ("photos/a.txt", "not a save"),
    ]:
        with pytest.raises(slimelab.BadInput, match=cause):
            slimelab.farm(save=save)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ({}, "version before 1.9"),
        ({"DataVersion": 1497, "Version": {"Name": "18w22a"}}, "version 18w22a"),
        ({"Version": {"Name": "26.3"}, "WorldGenSettings": generation()}, "version 26.3"),
    ],
)
def test_a_save_is_called_by_its_own_version(notes, data, said):
    put("world/level.dat", nbt.write({"Data": {"RandomSeed": Long(1)} | data}))
    asked(save="world")
    assert said in notes()
    assert "are taken to be" not in notes()


@pytest.mark.parametrize("seed", [2**63 + 5, np.uint64(2**63 + 5), [1, 2**63 + 5]])
def test_an_integer_is_never_hashed(seed):
    for ask in (lambda: slimelab.farm(seed=seed), lambda: slimelab.is_slime(seed, 0, 0)):
        with pytest.raises(slimelab.BadInput, match=f"give {5 - 2**63}"):
            ask()
