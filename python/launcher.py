#!python
"""The wheel's `antidiag` command, which becomes the program inside the package."""

import os
import signal
import sys
from importlib.util import find_spec

# Python ignores these two, and the program would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)

package = find_spec("antidiag")
if package is None or package.origin is None:
    sys.exit("antidiag: the package that holds the program is not installed")
program = os.path.join(os.path.dirname(package.origin), "bin", "antidiag")
os.execv(program, ["antidiag", *sys.argv[1:]])
