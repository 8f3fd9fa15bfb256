"""The formulas that generated workbooks are made of, as templates. A new case is one more line.

A hole stands for an expression: `n`, `m`, `o` numbers; `b`, `d` conditions; `t`, `u` texts; `x`, `y` anything. Or it
stands for a leaf: `c`, `e` cells; `r` a range; `p`, `q` lines of one length; `T` a table; `k`, `j` small whole
numbers; `w` a criterion. A hole that occurs twice is filled alike, which is how guards come about.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

Templates = Mapping[str, Sequence[str]]
"""By the kind of result: `n`, `b`, `t` or `x`."""


def _lines(text: str) -> list[str]:
    return text.split()


ARITHMETIC = _lines("""
    ({n}+{m}) ({n}-{m}) ({n}*{m}) ({n}/{m}) (-{n}) SUM({r}) SUM({r},{n}) AVERAGE({r}) PRODUCT({r})
    MAX({r}) MIN({r}) MAX({n},{m}) MIN({n},{m}) ABS({n})
""")
"""What an added domain's primitives answer for."""

GUARDED = _lines("""
    IF({c}=0,0,{n}/{c}) IF({c}<>0,{n}/{c},{m}) IF({c}>0,{c},{n}) IF({c}<{e},{c},{e}) IF({c}>={k},{c}-{k},{n})
    IF(ISNUMBER({c}),{c}*2,0) IF({c}="",0,{c}+1) IF(ISERROR({n}),0,{n}) IF(ISBLANK({c}),{n},{c}) IF({c},1/{c},{c})
    IF(AND({c}>0,{c}<{k}),{c},{n}) IF(OR({c}<=0,{b}),0,SQRT({c})) IF(NOT(ISTEXT({c})),{c},0) IF({n}>{m},{n}-{m},0)
    IF({b},{n},{m}) IFERROR({n},{m}) IFERROR({n}/{m},0) IFNA({n},{m})
""")

NUMBERS = _lines("""
    ({n}^{k}) ({n}^{m}) ({n})% POWER({n},{m}) SQRT({n}) EXP({n}) LN({n}) LOG10({n}) SIGN({n}) INT({n}) TRUNC({n})
    ROUND({n},{k}) ROUNDUP({n},{k}) ROUNDDOWN({n},{k}) MOD({n},{m}) SIN({n}) COS({n}) ATAN({n}) EVEN({n}) ODD({n})
    CEILING({n},{k}) FLOOR({n},{k}) N({c}) VALUE({t}) LEN({t}) FIND({t},{u}) SEARCH("a",{t}) ({b}*{n})
    COUNT({r}) COUNTA({r}) COUNTBLANK({r}) COUNTIF({r},{w}) COUNTIFS({p},{w},{q},{w}) SUMIF({r},{w}) SUMIF({p},{w},{q})
    SUMIFS({q},{p},{w}) AVERAGEIF({p},{w},{q}) MAXIFS({q},{p},{w}) MINIFS({q},{p},{w}) SUMSQ({r}) MEDIAN({r})
    LARGE({r},{k}) SMALL({r},{k}) STDEV({r}) VAR({r}) SUMPRODUCT({p},{q}) SUMPRODUCT(({p}>{k})*{q}) SUM({T})
    SUMPRODUCT(--ISNUMBER({p})) MATCH({x},{p},0) MATCH({c},{p}) RANK({c},{p}) ROW() COLUMN({c}) ROWS({r}) COLUMNS({T})
    SUM(OFFSET({c},0,0,{k},1)) SUM({c}:INDEX({p},{k})) SUM(INDEX({T},0,{k})) YEAR({n}) MONTH({n}) DAY({n}) WEEKDAY({n})
    DATE(2020,{k},{j}) PMT(0.05,{k},{n}) NPV(0.1,{r}) SUM({{1,2;-3,4}}) Rate SUM(Data)
""")

CONDITIONS = _lines("""
    ({x}={y}) ({x}<>{y}) ({x}<{y}) ({n}>={m}) ({n}>{k}) ({c}<={e}) ({c}="") AND({b},{d}) OR({b},{d}) NOT({b}) OR({r})
    ISNUMBER({x}) ISTEXT({x}) ISBLANK({c}) ISERROR({x}) ISERR({x}) ISNA({x}) ISLOGICAL({x}) EXACT({t},{u}) ISEVEN({k})
""")

TEXTS = _lines("""
    ({t}&{u}) ({c}&{k}) CONCATENATE({t},{x}) LEFT({t},{k}) RIGHT({t},{k}) MID({t},{k},{j}) UPPER({t}) LOWER({t})
    TRIM({t}) SUBSTITUTE({t},"a",{u}) REPT("ab",{k}) T({c}) IF({b},{t},"")
""")

ANYTHING = _lines("""
    IF({b},{x},{y}) IF({b},{x}) IF({c},{x},{y}) IFERROR({x},{y}) CHOOSE({k},{x},{y}) CHOOSE({c},{e},{x},{y})
    IFS({b},{c},{d},{e}) SWITCH({c},1,{e},"a",{k},{j}) VLOOKUP({c},{T},{k},FALSE) VLOOKUP({n},{T},2) INDEX({p},{n})
    HLOOKUP({c},{T},{k},FALSE) INDEX({T},{k},{j}) INDEX({q},MATCH({c},{p},0)) XLOOKUP({c},{p},{q},{k})
    LOOKUP({c},{p},{q})
    OFFSET({c},{k},0) OFFSET($A$1,{c},{k}) INDIRECT("A"&{k}) INDIRECT("B"&ROW()) LET(v,{x},IF(ISNUMBER(v),v+{k},v)) {p}
""")

EVERYTHING: Templates = {
    "n": [*ARITHMETIC * 3, *GUARDED * 2, *NUMBERS],
    "b": CONDITIONS,
    "t": TEXTS,
    "x": ANYTHING,
}
