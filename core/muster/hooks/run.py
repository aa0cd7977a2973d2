"""The script that agents' settings name: `python -I -S run.py AGENT EVENT [VARIABLE=VALUE…]`.

Its path and its arguments must never change. It is compiled at every call, so it stays this short.
"""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.abspath(os.path.join(__file__, "..", "..", "..")))
    from muster.hooks.dispatch import main

    main(sys.argv[1:])
