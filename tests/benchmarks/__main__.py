import sys
from importlib import import_module

NAMES = ("core", "hierarchy", "tracks", "frames", "explain")

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark called {', '.join(unknown)}. Known: {' '.join(NAMES)}")
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}")
    import_module(f"benchmarks.{name}").run()
