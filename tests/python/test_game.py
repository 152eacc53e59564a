"""Salts, Bedrock Edition, biomes and saves, as a player meets them."""

import csv
import shutil
import struct
from collections import defaultdict
from pathlib import Path

import nbt
import numpy as np
import pytest
from nbt import Long
from saves import SEED, asked, generation, level, put

import slimelab

NAMED = {"mushroom_fields", "lush_caves", "dripstone_caves", "sulfur_caves", "deep_dark"}
NAMED |= {"river", "frozen_river"}
WITH_12345 = [(-3, -2), (-2, 3), (-1, 3), (1, -2), (1, 0), (1, 3)]


def center_of(question):
    return question["center"]["x"], question["center"]["z"]


@pytest.mark.parametrize("file", ["biomes.csv", "biomes-large.csv", "biome-blocks.csv"])
def test_the_known_biomes(root, cli, file):
    worlds = defaultdict(list)
    for seed, version, *row in list(csv.reader((root / "tests/answers" / file).open()))[1:]:
        worlds[seed, version].append(row)
    assert worlds
    for (seed, version), rows in worlds.items():
        flags = [f"--block={','.join(row[:3])}" for row in rows]
        flags += ["--large-biomes"] * ("large" in file)
        got = cli("at", "--seed", seed, "--game-version", version, *flags)
        wanted = [[seed, *row[:3], row[3] if row[3] in NAMED else "surface"] for row in rows]
        assert [row[:4] + row[5:] for row in got] == wanted


def test_at_answers_for_many_blocks_in_their_order_however_they_are_given():
    blocks = np.random.default_rng(1).integers([-600, -70, -600], [600, 50, 600], (60, 3))
    world = {"seed": "Glacier", "game_version": "1.21.4"}
    singly = [slimelab.at(**world, block=block)[0] for block in blocks]
    assert slimelab.at(**world, block=blocks) == singly
    assert slimelab.at(**world, block=[tuple(block) for block in blocks + 0.5]) == singly


def test_at_says_why_not_and_where_instead(cli):
    blocks = [(100, -58, 200), (100, 40, 200), (-9997, -58, 9900)]
    good, high, dark = slimelab.at(seed="Glacier", game_version="1.21.4", block=blocks)
    assert (bool(good), good.slime, good.nearest) == (True, True, None)
    assert (high.why_not, high.nearest) == (["y is not below 40"], (100, 39, 200))
    assert "deep_dark has no slimes" in dark.why_not
    assert all(slimelab.at(seed="Glacier", game_version="1.21.4", block=dark.nearest))
    row = cli("at", "--edition", "bedrock", "--block", "-1,5,0")
    assert row == [["0", "-1", "5", "0", "1", ""]]


@pytest.mark.parametrize(
    "pasted",
    [
        "/execute in minecraft:overworld run tp @s -12.50 64.00 3.99 -170.25 12.00",
        "XYZ: -12.500 / 64.00000 / 3.990",
        "XYZ: -12,500 / 64,00000 / 3,990",
        "Block: -13 64 3 [3 0 3]",
        "-13 64 3",
    ],
)
def test_a_place_is_pasted(pasted):
    assert slimelab.at(seed=0, block=pasted)[0].block == (-13, 64, 3)
    assert center_of(asked(seed=0, center_block=pasted)) == (-1, 0)


def test_a_salt_reaches_every_command(cli):
    salted = {"seed": 0, "slime_salt": 12345}
    assert slimelab.find(**salted, n=1, radius=3).hits[["x", "z"]].tolist() == WITH_12345
    assert slimelab.farm(**salted, mask="7x7", radius=0).hits["score"].tolist() == [6]
    assert all(slimelab.at(**salted, block=[(16 * x, 0, 16 * z) for x, z in WITH_12345]))
    assert slimelab.is_slime(0, *np.array(WITH_12345).T, slime_salt=12345 - 2**32).all()
    assert slimelab.is_slime(5, [-1, 109, 0, 110], [0, 3, 0, 3], edition="bedrock").tolist() == [
        1,
        1,
        0,
        0,
    ]


@pytest.mark.parametrize("salt", [12345, -987654321])
def test_a_seed_is_recovered_under_a_salt(salt):
    seen = slimelab.find(seed=SEED, slime_salt=salt, n=1, radius=300).hits[::1500]
    Path("seen").write_text("".join(f"{x},{z}\n" for x, z in seen[["x", "z"]].tolist()))
    assert SEED in slimelab.recover(chunks="seen", slime_salt=salt).world_seeds
    assert slimelab.recover(chunks="seen", slime_salt=salt, seed=SEED)
    assert not slimelab.recover(chunks="seen", seed=SEED)


@pytest.mark.parametrize("rule", [{"slime_salt": 12345}, {"edition": "bedrock"}])
def test_a_plugin_of_the_first_release_is_not_asked_about_another_rule(root, rule):
    old = root / "tests/plugins/release-1/starter-1-cpu.so"
    assert slimelab.find(seed=0, n=1, radius=3, scanner=old).count > 0
    with pytest.raises((slimelab.BadInput, slimelab.ScannerFailed), match=r"salt|Bedrock"):
        slimelab.find(seed=0, n=1, radius=3, scanner=old, **rule)


def test_the_default_salt_changes_no_key():
    def key(**settings):
        return slimelab.find(seed=0, n=1, radius=3, **settings).record["cases"][0]["key"]

    assert key() == key(slime_salt=987234911, edition="java", game_version="1.21")
    assert len({key(), key(slime_salt=1), key(edition="bedrock")}) == 3


def test_each_layout_of_a_save():
    player = {"Pos": [600.3, 65.0, -112.7], "Dimension": "minecraft:overworld"}
    in_nether = player | {"Dimension": "minecraft:the_nether"}
    newest = {
        "Version": {"Name": "26.1"},
        "spawn": {"pos": (160, 64, 0)},
        "singleplayer_uuid": (1, -2, 3, 4),
    }
    put("1.12/level.dat", level("1.12.2", RandomSeed=Long(SEED), Player=player | {"Dimension": 0}))
    put("1.20/level.dat", level(WorldGenSettings=generation(), Player=in_nether))
    put("26.1/level.dat", {"Data": newest})
    put("26.1/data/minecraft/world_gen_settings.dat", {"data": generation()})
    put("26.1/players/data/00000001-ffff-fffe-0000-000300000004.dat", player)
    put("paper/level.dat", {"Data": newest})
    overworld = "paper/dimensions/minecraft/overworld/data/minecraft/world_gen_settings.dat"
    put(overworld, {"data": generation(settings="minecraft:large_biomes")})
    before = {file: file.read_bytes() for file in Path().rglob("*.dat")}
    for save, version, center, lowest in [
        ("1.12", None, (37, -8), 6),
        ("1.20/", "1.20", (-2, 2), -58),
        ("1.20/level.dat", "1.20", (-2, 2), -58),
        ("26.1", "26.1", (37, -8), -58),
        ("paper", "26.1", (10, 0), -58),
    ]:
        question = asked(save=save)
        assert (question["seeds"], center_of(question)) == ([str(SEED)], center)
        assert (question.get("game_version"), question["farm"]["floors"][0]) == (version, lowest)
        assert question.get("large_biomes", False) == (save == "paper")
    assert {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()} == before


def test_a_server_gives_its_salt_and_flags_win(notes):
    put("server/Mé_World/level.dat", level(WorldGenSettings=generation()))
    put("server/server.properties", b"#a\r\nlevel-seed=5\r\nlevel-name=M\\u00e9_World\r\n")
    spigot = "world-settings:\n  default:\n    seed-slime: 7\n  Mé_World:\n    seed-slime: {}\n"
    for own, salt in [("text", 7), (2**32 - 3, -3), (12345, 12345)]:
        put("server/spigot.yml", spigot.format(own).encode())
        assert asked(save="server")["slime_salt"] == salt
    assert asked(save="server/Mé_World") == asked(save="server")
    assert asked(save="server")["seeds"] == [str(SEED)]
    question = asked(save="server", seed=9, slime_salt=1, game_version="1.18", center=(3, 4))
    assert (question["seeds"], question["slime_salt"]) == (["9"], 1)
    assert (question["game_version"], center_of(question)) == ("1.18", (3, 4))

    paper = b"entities:\n  spawning:\n    all-chunks-are-slime-chunks: true\n"
    put("server/config/paper-world-defaults.yml", paper)
    asked(save="server")
    assert "any place will do" in notes()


def test_a_replay_needs_no_save():
    put("world/level.dat", level(WorldGenSettings=generation()))
    hits = slimelab.farm(save="world", radius=20, out="run").hits
    shutil.rmtree("world")
    assert slimelab.replay(slimelab.archive("run"))
    assert slimelab.resume("run", export="a.csv").hits.tolist() == hits.tolist()
    assert Path("a.csv").exists()


@pytest.mark.parametrize(
    ("generator", "settings", "word"),
    [
        ({"type": "minecraft:flat"}, {}, "Superflat"),
        ({"settings": "minecraft:amplified"}, {}, "Amplified"),
        ({"biome_source": {"type": "minecraft:fixed"}}, {}, "single-biome"),
        ({}, {"game_version": "1.16.5"}, "before 1.18"),
        ({}, {"fewest": True}, "the fewest"),
        ({}, {"mask": "chunks"}, "only the mask spawn"),
        ({}, {"seed": "all", "dry_run": True}, "all 64 bits"),
    ],
)
def test_biomes_that_do_not_count_are_named(notes, generator, settings, word):
    put("world/level.dat", level(WorldGenSettings=generation(**generator)))
    record = slimelab.farm(save="world", radius=0, **settings).record
    assert not any(case["question"]["farm"].get("biomes") for case in record["cases"])
    assert word in notes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged: it is empty"),
        (nbt.write(level(RandomSeed=Long(1)))[:-12], "damaged"),
        (b"level-seed=4\n", "damaged: it is not NBT"),
        (struct.pack("<ii", 10, 4) + b"\n\0\0\0", "Bedrock Edition"),
        (nbt.write(level("26.1")), "has no seed"),
    ],
    ids=range(5),
)
def test_a_bad_save_gets_a_clear_word(content, cause):
    put("world/level.dat", content)
    with pytest.raises(slimelab.BadInput, match=cause):
        slimelab.farm(save="world")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"save": "."}, "no level.dat"),
        ({"save": "nowhere"}, "no save at"),
        ({"game_version": 1.20}, "as a str"),
        ({"game_version": "24w14a"}, "not a version"),
        ({"floors": 40}, "from -63 to 39"),
        ({"floors": -5, "game_version": "1.12"}, "from 1 to 39"),
        ({"floors": [3, 3]}, "twice"),
        ({"stand": 200}, "out of range"),
        ({"stand": 5, "mask": "chunks"}, "only the mask 'spawn'"),
        ({"mask": "spawn", "edition": "bedrock"}, "Java Edition's rules"),
        ({"slime_salt": 4, "edition": "bedrock"}, "Bedrock has none"),
        ({"center_block": "/execute in minecraft:the_nether run tp @s 1 2 3 0 0"}, "overworld"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(slimelab.BadInput, match=cause):
        slimelab.farm(seed=0, **settings)
