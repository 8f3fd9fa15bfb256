"""Which sheets' contents stay out of an answer, and how an abstract value is kept from giving them away."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from msgspec.structs import replace

from ..analysis.addressing import AddressError, sheet_named
from ..analysis.model import Model
from ..analysis.program import Block
from ..domains import interval
from ..domains import kinds as k
from ..domains import value as v
from ..domains.value import Value
from ..formula import Region
from ..formula.region import unquoted

_LOOSENED = v.failure(k.WIDENED, "they come from a hidden sheet")


def hidden_sheets(model: Model, reveal: Iterable[str] = ()) -> frozenset[str]:
    """The hidden sheets but those named. Raises AddressError on a name that is no sheet's."""
    revealed = {sheet_named(model.program, name) for name in reveal}
    return frozenset(sheet.name for sheet in model.workbook.sheets if sheet.hidden) - revealed


def withheld_sheets(model: Model, ref: str | Region) -> frozenset[str]:
    """The hidden sheets, but for one that the reference spells out. A defined name does not ask for its sheet."""
    sheet = model.region(ref).sheet
    given = ref.sheet if isinstance(ref, Region) else ref
    text = given.strip().removeprefix("=")
    spelled = map(model.workbook.sheet, (given, unquoted(text), unquoted(text.rpartition("!")[0])))
    return hidden_sheets(model, [sheet] if any(found is model.workbook[sheet] for found in spelled) else [])


def asked_region(model: Model, ref: str | Region) -> Region:
    """The cells of a reference, unless it leads to a hidden sheet that it does not spell out."""
    region = model.region(ref)
    if region.sheet in withheld_sheets(model, ref):
        raise AddressError(f"{ref!r} is the hidden {region}, which is read only when its sheet is asked for by name")
    return region


class Discretion:
    """A lookup shows one entry of a hidden table, but its bounds would show the least and the greatest."""

    def __init__(self, model: Model, withheld: Collection[str]) -> None:
        self._model, self.withheld = model, withheld

    @cached_property
    def _fed(self) -> dict[Block, tuple[Region, ...]]:
        secrets = [Region.whole(name) for name in sorted(self.withheld) if len(self._model.workbook[name])]
        return self._model.dependents.reach(secrets) if secrets else {}

    def is_fed(self, region: Region) -> bool:
        """Whether a withheld sheet reaches a formula block that meets the region."""
        return bool(self._fed) and any(block in self._fed for block in self._model.program.blocks_in(region))

    def told(self, value: Value, sources: Iterable[Region]) -> Value:
        """What may be said of a value that comes from some visible cells. One number is no more than they show."""
        if not self.withheld:
            return value
        reasons = (
            replace(reason, cause="it begins on a hidden sheet")
            if reason.region and reason.region.sheet in self.withheld
            else reason
            for reason in value.reasons
        )
        value = replace(value, reasons=tuple(reasons))
        telling = (value.number and value.number.point is None and value.number != interval.ANY) or value.texts
        if not telling or not any(map(self.is_fed, sources)):
            return value
        loose = replace(value, number=value.number and interval.ANY)
        loose = replace(loose, texts=None) if value.texts else loose
        return loose if loose.number == value.number else v.join(loose, _LOOSENED)
