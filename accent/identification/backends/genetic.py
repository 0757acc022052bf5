"""A binary genetic algorithm."""

from collections.abc import Callable

import numpy as np

POPULATION = 40
GENERATIONS = 40
ELITE = 2


def evolve(fitness: Callable[[np.ndarray], np.ndarray], genes: int, seed: int) -> np.ndarray:
    """The fittest mask found, which is never empty and never less fit than the full mask.

    `fitness` maps (individuals, genes) masks to (individuals,). Parents win tournaments of two, children
    take each gene from either parent, one gene a child flips on average, and the best survive unchanged.
    """
    random = np.random.default_rng(seed)
    population = random.random((POPULATION, genes)) < random.random((POPULATION, 1))
    population[0] = True
    for _ in range(GENERATIONS + 1):
        population[~population.any(axis=1)] = True
        ranked = population[np.argsort(-fitness(population), kind="stable")]
        mothers, fathers = ranked[random.integers(POPULATION, size=(2, 2, POPULATION)).min(axis=0)]
        population = np.where(random.random(ranked.shape) < 0.5, mothers, fathers)
        population ^= random.random(ranked.shape) < 1 / genes
        population[:ELITE] = ranked[:ELITE]
    return ranked[0]
