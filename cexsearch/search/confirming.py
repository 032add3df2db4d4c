"""A formula whose refinement clauses all come from instances that the checker has confirmed.

A proof is made of this formula, and `verify` builds it again in the same way. An instance names its statement by
a literal of the formula, which is built from the query and the instances before it.
"""

import json
from collections.abc import Callable
from typing import Any

from cexsearch.check.certificates import Certificates, Clauses
from cexsearch.check.checker import Checker
from cexsearch.check.instances import FalseInstance, Instance, require
from cexsearch.check.lrat import BadProof
from cexsearch.check.results import MALFORMED
from cexsearch.encoders.circuit import Circuit, Literal
from cexsearch.encoders.setting import Setting
from cexsearch.model.errors import InputError, Undecided
from cexsearch.workers.caller import ask


class Confirmed:
    """After any exception it must be thrown away. `Undecided` means that the checker cannot tell."""

    def __init__(self, c: Circuit, setting: Setting) -> None:
        """The circuit was built in this setting, and has not been refined."""
        self.c, self._setting = c, setting
        #: Each instance so far as a line of JSON, with its literal and the certificates that the checker needed.
        self.lines: list[str] = []

    def add_found(self, literal: Literal, instance: Instance, certify: Callable[[Clauses], Any]) -> None:
        certificates = Certificates({}, certify)
        self._add(literal, instance, certificates)
        record = {"literal": literal, **instance, "solved": certificates.saved}
        self.lines.append(json.dumps(record, separators=(",", ":")))

    def add_kept(self, line: str) -> None:
        """This needs no solver."""
        try:
            record = json.loads(line)
            self._add(record["literal"], record, Certificates(record["solved"]))
        except FalseInstance:
            raise
        except MALFORMED as error:
            raise FalseInstance(f"a refinement instance is malformed: {error!r:.80}") from None
        self.lines.append(line)

    def _add(self, literal: Literal, instance: Instance, certificates: Certificates) -> None:
        # A new checker asks for the same certificates each time, whatever came before.
        checker, quickest = Checker(certificates, ask), self._setting.evaluator
        # The clause for an example may hold the value of a name on it, so that comes from the checker too.
        self._setting.evaluator = checker
        try:
            require(type(literal) is int and literal in self.c.checks, "its literal stands for no statement")
            self.c.checks[literal].confirm(literal > 0, instance, checker)
            self.c.learn(literal, instance)
        except (FalseInstance, BadProof) as fault:
            raise FalseInstance(f"the checker rejects a refinement instance: {fault}") from None
        except InputError as error:  # undefined there, or past a limit
            raise Undecided(f"a refinement instance cannot be evaluated: {error}") from None
        finally:
            self._setting.evaluator = quickest
