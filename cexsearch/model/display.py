"""How classes and results print. The top of the package, which is always imported first, supplies the two ways."""

from collections.abc import Callable

as_text: Callable[[object], str]
as_html: Callable[[object], str]
