"""Writes saves as the game and its servers do."""

from pathlib import Path

import nbt
from nbt import Long

import slimelab

SEED = -4172144997902289642


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(nbt.write(content) if isinstance(content, dict) else content)


def generation(**changes):
    generator = {
        "type": "minecraft:noise",
        "settings": "minecraft:overworld",
        "biome_source": {"type": "minecraft:multi_noise"},
    }
    overworld = {"generator": generator | changes}
    return {"seed": Long(SEED), "dimensions": {"minecraft:overworld": overworld}}


def level(version="1.20.1", **data):
    return {
        "Data": {"Version": {"Name": version}, "SpawnX": -17, "SpawnY": 64, "SpawnZ": 40} | data
    }


def asked(**settings):
    return slimelab.farm(radius=0, **settings).record["cases"][0]["question"]
