"""Adds up the shifted bitmap for each cell: right, and easy to beat."""

import numpy as np

NAME = "starter"
FEATURES = {"salt", "bedrock"}  # tile.slime follows the query's rule


def scan(tile, stencil):
    """Returns x, z and the score of each hit in a tile."""
    slime = tile.slime.astype(np.int32)
    scores = np.zeros((tile.height, tile.width), np.int32)
    for dx, dz, weight in stencil.cells:
        scores += weight * slime[dz : dz + tile.height, dx : dx + tile.width]
    z, x = np.nonzero(scores >= stencil.threshold)
    return tile.x0 + x, tile.z0 + z, scores[z, x]
