"""The Linde-Buzo-Gray codebook from which a UBM starts."""

from collections.abc import Iterable

import numpy as np

from accent.parallel import blocks

FRAMES_PER_CODE = 300
ITERATIONS = 4
BLOCK = 1024
GOLDEN = (5**0.5 - 1) / 2


def sample_frames(matrices: Iterable[np.ndarray], total: int, size: int) -> np.ndarray:
    """The frames on which `size` codes are trained, out of the `total` that the matrices hold.

    Every prefix of the golden-ratio sequence is spread evenly, so a smaller size's sample is a prefix of a
    larger one's, and memory depends on the size alone.
    """
    count = min(total, FRAMES_PER_CODE * size)
    stride = round(GOLDEN * total)
    while np.gcd(stride, total) > 1:  # so that no frame comes twice
        stride += 1
    places = np.arange(count) * stride % total
    order = np.argsort(places)
    places, picked, start = places[order], [], 0
    for matrix in matrices:
        first, last = np.searchsorted(places, [start, start + len(matrix)])
        picked.append(matrix[places[first:last] - start])
        start += len(matrix)
    return np.concatenate(picked)[np.argsort(order)]


def nearest(frames: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The index of each frame's nearest code."""
    half_norms = 0.5 * (codes * codes).sum(axis=1)
    cells = np.empty(len(frames), dtype=np.intp)
    for block in blocks(len(frames), BLOCK):
        closeness = frames[block] @ codes.T
        closeness -= half_norms
        cells[block] = closeness.argmax(axis=1)
    return cells


def members(frames: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
    """The frames of each code's cell."""
    cells = nearest(frames, codes)
    ends = np.cumsum(np.bincount(cells, minlength=len(codes)))
    return np.split(frames[np.argsort(cells.astype(np.uint16), kind="stable")], ends[:-1])


def grow(frames: np.ndarray, size: int, codes: np.ndarray | None = None) -> np.ndarray:
    """Double a codebook, with k-means after each split, until it has `size` codes: (size, features).

    `frames` come from `sample_frames`. Growing from a smaller result gives what growing from nothing gives.
    """
    if codes is None:
        codes = frames[:FRAMES_PER_CODE].mean(axis=0, keepdims=True)
    while len(codes) < size:
        sample = frames[: FRAMES_PER_CODE * 2 * len(codes)]
        cells = zip(codes, members(sample, codes), strict=True)
        codes = np.concatenate([_split(code, cell) for code, cell in cells])
        for _ in range(ITERATIONS):
            codes = _centroids(members(sample, codes), codes)
    return codes


def _split(code: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """Two codes either side of one, along the direction in which its cell spreads most."""
    if len(cell) < 2:
        return np.stack([code, code])
    offsets = cell - code
    direction = offsets[np.argmax((offsets * offsets).sum(axis=1))]
    for _ in range(4):  # power iteration
        direction = (offsets @ direction) @ offsets
        direction /= np.linalg.norm(direction) + 1e-20
    shift = np.abs(offsets @ direction).mean() * direction
    return np.stack([code - shift, code + shift])


def _centroids(cells: list[np.ndarray], codes: np.ndarray) -> np.ndarray:
    """Move each code to its cell's mean. A code without frames takes half of one of the fullest cells."""
    codes = np.stack(
        [cell.mean(axis=0) if len(cell) else code for cell, code in zip(cells, codes, strict=True)]
    )
    counts = np.array([len(cell) for cell in cells])
    for empty, full in zip(np.flatnonzero(counts == 0), np.argsort(-counts, kind="stable"), strict=False):
        codes[[empty, full]] = _split(codes[full], cells[full])
    return codes
