"""The loop that fits a network, and the file of whole numbers that it becomes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from redouble.robot.layers import WEIGHT_UNIT

_REPORTS = 10


def train(
    network: nn.Module, loss: Callable[[], Tensor], steps: int, rate: float, decay: float
) -> None:
    """`loss` draws a batch."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.05, anneal_strategy="linear"
    )
    losses = []
    for step in range(1, steps + 1):
        optimiser.zero_grad()
        losses.append((found := loss()).item())
        found.backward()
        optimiser.step()
        schedule.step()
        if step % max(steps // _REPORTS, 1) == 0:
            print(f"step {step:,}: loss {np.mean(losses):.4f}", flush=True)
            losses.clear()


def save(network: nn.Module, path: Path) -> None:
    weights = network.state_dict().items()
    whole = {name: np.rint(WEIGHT_UNIT * each.numpy()).astype(np.int16) for name, each in weights}
    np.savez_compressed(path, **whole)
