#!/usr/bin/env python
"""The same as `knotline COMMAND`, from a checkout."""

from workers.cli import main

if __name__ == "__main__":
    main()
