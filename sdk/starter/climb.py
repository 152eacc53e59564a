"""A heuristic: from random anchors, it takes those ever shorter steps that raise the score."""

import numpy as np

import slimelab

NAME = "starter"
FEATURES = {"best-effort"}
CLIMBS = 100  # in a part


def plan(query):
    """The parts, and their seconds. They go out in their order until the time is up."""
    parts = min(query.anchors // CLIMBS + 1, 10**15)
    return parts, parts * CLIMBS * len(query.stencil.cells) * 1e-6


def run(query, part, steps=30):
    """Each hit must be true. Any may be left out, or come again."""
    random = np.random.default_rng()  # so that the rounds of a race differ
    seed = query.seed(random.integers(query.seed_count))
    dx, dz, weights = np.transpose(query.stencil.cells)
    first = np.array([query.x0, query.z0])
    last = first + np.array([query.width, query.height]) - 1

    def score(places):
        return slimelab.is_slime(seed, places[:, :1] + dx, places[:, 1:] + dz) @ weights

    places = random.integers(first, last, (CLIMBS, 2), endpoint=True)
    scores = score(places)
    for reach in range(steps, 0, -1):
        tried = np.clip(places + random.integers(-reach, reach + 1, places.shape), first, last)
        better = (tried_scores := score(tried)) > scores
        places[better], scores[better] = tried[better], tried_scores[better]
    hits = scores >= part.threshold
    part.report(seed, places[hits, 0], places[hits, 1], scores[hits])
