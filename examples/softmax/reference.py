"""The softmax of each row, in double precision. vkbench gives it a folder to work in."""

import json
import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
sizes = json.loads((folder / "sizes.json").read_text())

x = np.load(folder / "x.npy").reshape(sizes["rows"], sizes["columns"]).astype(np.float64)
powers = np.exp(x - x.max(axis=1, keepdims=True))
y = powers / powers.sum(axis=1, keepdims=True)

np.save(folder / "y.npy", y.astype(np.float32))
