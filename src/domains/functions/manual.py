"""The manual's page on functions, written from the table: `python -m sheetlattice.domains.functions.manual`."""

from __future__ import annotations

import sys

from .signature import Role
from .table import RULES, rows

_ROLES = {
    Role.NUMBER: "one value, as a number",
    Role.STRICT_NUMBER: "the same, but a boolean, a range, an empty argument or text may be refused",
    Role.TEXT: "one value, as text",
    Role.BOOLEAN: "one value, as a condition",
    Role.VALUE: "one value as it is",
    Role.STRICT_VALUE: "the same, but a boolean, a range or an empty argument may be refused",
    Role.ANYTHING: "one value as it is; an error does not become the result",
    Role.BRANCH: "perhaps not evaluated, and passed on as it is",
    Role.NUMBERS: "the numbers of a range, or one value as a number",
    Role.VALUES: "the values of a range",
    Role.ARRAY: "the same, calculated as an array even in a plain formula",
    Role.CELLS: "the values of a range; an error does not become the result",
    Role.ELEMENTS: "the same, calculated as an array even in a plain formula",
    Role.TABLE: "a range of which only some is read",
    Role.REFERENCE: "a place, whose cells are not read",
}

_PAGE = """\
# Functions

The value analysis has a row for each of {count} worksheet functions. A row says how the function takes its
arguments, and everything that it can give. Errors in the arguments, and text that is not a number, are added to that.
A function that has no row, such as one from VBA or an add-in, can give anything, and the value's reasons name it.

{ruled} functions also have a **rule**, which gives tighter bounds and drops the errors that the arguments exclude.
Those that deal in references, branches or variables, such as INDEX, XLOOKUP, IF and MAP, are followed by the
interpreter itself. Neither calculates: a lookup may find any row or none, and SUMIFS may add any of its cells.

```python
import openpyxl
import sheetlattice

book = openpyxl.Workbook()
book.active["B1"] = "=SQRT(A1)"
for bounds, expected in [((4, 9), "number 2 .. 3"), ((-1, 9), "number 0 .. 3 or #NUM!")]:
    assert str(sheetlattice.analyze(book, assume={{"Sheet!A1": bounds}}).value("Sheet!B1")) == expected
```

## What the rules assume

- `&` and CONCATENATE give no error where their result passes 32,767 characters.
- TODAY and NOW lie between the years 1959 and 2995.
- Some functions refuse a key, a criterion or a link of more than 255 characters. So one that is not among a few
  known texts can give `#VALUE!`.

## Adding or tightening a function

Rows are in `src/domains/functions/table.tsv`, and rules in `rules/` beside it. A rule takes an interval for each
number, and returns None to leave the answer to the row:

```text
@rule("DAY")
def _day(serial: Interval) -> Value | None:
    return wholes(0, 31) if inside(serial, 0, LAST_DAY) else None
```

The tests check every rule for monotonicity. Add a line for it under `tests/functions/cases/`, and rewrite this page:

```sh
python -m sheetlattice.domains.functions.manual > docs/functions.md
```

`python benchmarks/soundness.py FOLDER --misses` looks for each result that Excel saved, in a folder of workbooks, in
its abstract value.

## The table

Each letter is a parameter. Those after `?` are optional, and those in brackets repeat. An array formula maps over the
lower-case ones but `p`.

| letter | how the argument is taken |
| --- | --- |
{roles}

In a result, `any` is whatever an argument holds, `errors` just its errors, and `unknown` anything at all. `array` means
that the result can be one. `overflow` is a `#NUM!` that only a result beyond 1.8E308 gives. The family is what an added
domain may assume of a function for which it has no rule of its own.

| function | parameters | result | its own errors | family | rule |
| --- | --- | --- | --- | --- | --- |
{table}
"""


def page() -> str:
    table = (
        "| " + " | ".join((f"`{name}`", parameters and f"`{parameters}`", *fields, "yes" * (name in RULES))) + " |"
        for name, (parameters, *fields) in rows().items()
    )
    roles = (f"| `{role.value}` | {meaning} |" for role, meaning in _ROLES.items())
    return _PAGE.format(count=len(rows()), ruled=len(RULES), roles="\n".join(roles), table="\n".join(table))


if __name__ == "__main__":
    sys.stdout.write(page())
