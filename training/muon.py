"""Muon (Jordan et al., 2024), for the heads' matrices: it reaches better weights than Adam in as few epochs.

torch has one too, but it computes in bfloat16, which most processors only emulate.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.9
_ITERATIONS = 4
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315


class Muon:
    def __init__(self, matrices: Sequence[Tensor], weight_decay: float) -> None:
        self._matrices = matrices
        self._momenta = [torch.zeros_like(matrix) for matrix in matrices]
        self._weight_decay = weight_decay

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """A step is scaled to the size of one of Adam's."""
        for matrix, momentum in zip(self._matrices, self._momenta, strict=True):
            if matrix.grad is not None:
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                direction = _orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
                matrix.mul_(1 - rate * self._weight_decay).sub_(direction, alpha=0.2 * rate * max(matrix.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    """With every singular value brought near 1, by the Newton-Schulz iteration on its small Gram matrix."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    gram = matrix @ matrix.T
    product = factor = _polynomial(gram)
    for _ in range(_ITERATIONS - 1):
        gram = factor @ gram @ factor
        factor = _polynomial(gram)
        product = factor @ product
    return product @ matrix


def _polynomial(gram: Tensor) -> Tensor:
    result = torch.addmm(gram, gram, gram, beta=_CUBIC, alpha=_QUINTIC)
    result.diagonal().add_(_LINEAR)
    return result
