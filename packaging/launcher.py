"""`python -m pctcheck`, which finds the program whether or not its environment is activated."""

import os
import subprocess
import sys
from importlib import metadata

files = metadata.files("pctcheck") or []
program = str(next(file for file in files if file.name in ("pctcheck", "pctcheck.exe")).locate())
if sys.platform == "win32":
    sys.exit(subprocess.call([program, *sys.argv[1:]]))
os.execv(program, [program, *sys.argv[1:]])
