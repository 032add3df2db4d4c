"""The registry: each name's type, invariances, documentation and plain definition."""

from cexsearch.definitions import compression, graph, separability, shattering, structure, teaching
from cexsearch.definitions.registry import REGISTRY, Property

__all__ = [
    "REGISTRY",
    "Property",
    "compression",
    "graph",
    "separability",
    "shattering",
    "structure",
    "teaching",
]
