"""Moved to inference.samples. This stays only until its users have moved."""

import sys

from redouble.robot.bidding.inference import samples

sys.modules[__name__] = samples
