"""Makes the checkout's `tools` and `benchmarks` importable, behind whichever pgsim is installed."""

import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
sys.path.append(str(ROOT))
