"""Matrix products in pieces that are too small for BLAS to share among threads.

A search makes thousands of products. On a busy machine, waiting for the threads of each one can
take thirty times as long as the work.
"""

import numpy as np
from numpy.typing import NDArray

MOST_MULTIPLICATIONS = 2**18  # up to this many, OpenBLAS uses one thread


def product(left: NDArray[np.float64], right: NDArray[np.float64]) -> NDArray[np.float64]:
    terms, width = right.shape
    pieces = 1 + len(left) * right.size // MOST_MULTIPLICATIONS
    if pieces == 1:
        return left @ right
    step = -(-max(terms, width) // pieces)
    if terms > width:
        total = left[:, :step] @ right[:step]
        for at in range(step, terms, step):
            total += left[:, at : at + step] @ right[at : at + step]
        return total
    total = np.empty((len(left), width))
    for at in range(0, width, step):
        np.matmul(left, right[:, at : at + step], out=total[:, at : at + step])
    return total
