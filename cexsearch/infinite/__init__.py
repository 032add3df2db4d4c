"""Infinite classes. `Family` itself is in `model`, with its reader, since results and queries hold one."""
