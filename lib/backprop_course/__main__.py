"""`python -m backprop_course` is the `backprop` command."""

from .cli import main

raise SystemExit(main())
