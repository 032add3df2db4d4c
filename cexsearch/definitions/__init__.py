"""The registry: each name's type, invariances, documentation and plain definition."""

from cexsearch.definitions import compression, graph, separability, shattering, structure, teaching
from cexsearch.definitions.registry import REGISTRY, Property

__all__ = ["REGISTRY", "Property"]

# Importing a topic registers its names. This is the order in which they are listed.
for _topic in (shattering, teaching, compression, graph, structure, separability):
    for _name in [name for name, entry in REGISTRY.items() if entry.define.__module__ == _topic.__name__]:
        REGISTRY[_name] = REGISTRY.pop(_name)
