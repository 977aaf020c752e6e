"""Python imports this when it starts, because `warpscope try` puts its folder first on PYTHONPATH.

It starts the probe, which only watches: it tells the launcher when each step ends, what the program computed, and where
in the user's files a change could be written.
"""

import importlib.machinery
import importlib.util
import os
import sys

import warpscope_bytecode

warpscope_bytecode.keep_in(os.path.join(os.path.dirname(__file__), "bytecode"))
# The run that `advise` records is not watched, so that its call sites hold only the program's own frames.
if "WARPSCOPE_PROBE_FOLDER" in os.environ:
    import warpscope_frameworks
    warpscope_frameworks.watch_all()

# The environment may have a module of this name too, which this one hides.
_others = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
_hidden = importlib.machinery.PathFinder.find_spec(__name__, _others)
if _hidden and _hidden.loader:
    sys.modules[__name__] = importlib.util.module_from_spec(_hidden)
    _hidden.loader.exec_module(sys.modules[__name__])
