import pytest
from sheetlattice import FormulaError, parse
from sheetlattice.formula import ast, to_a1, to_r1c1
from sheetlattice.formula.printing import a1_reference, render

# As stored in C5; as it is typed, where that differs; in R1C1.
SPELLINGS = r"""
A1+$B$2*C$3-$D4                      |                                  | R[-4]C[-2]+R2C2*R3C-R[-1]C4
sum( a1:b2 , 1e3,.5 )                | SUM(A1:B2,1000,0.5)              | SUM(R[-4]C[-2]:R[-3]C[-1],1000,0.5)
SUM(A:A,$B:$D,5:5,$1:$2)             |                                  | SUM(C[-2],C2:C4,R,R1:R2)
LOG10(LOG10)                         |                                  | LOG10(R[5]C[8506])
'Sheet1 '!A1+'It''s'!B2+'A1'!C5      | | 'Sheet1 '!R[-4]C[-2]+'It''s'!R[-3]C[-1]+'A1'!RC
Sheet1!C5:Sheet1!C6                  |                                  | Sheet1!RC:Sheet1!R[1]C
C5:Sheet1!C6                         |                                  | RC:Sheet1!R[1]C
SUM(Jan:Dec!C5,'Q 1:Q 4'!C5)         |                                  | SUM(Jan:Dec!RC,'Q 1:Q 4'!RC)
[1]Sheet1!C5+[2]!Rate+'[3]a b'!C5    |                                  | [1]Sheet1!RC+[2]!Rate+'[3]a b'!RC
'C:\x\[b.xlsx]S'!C5                  |                                  | 'C:\x\[b.xlsx]S'!RC
集計!C5+größe                         |                                  | 集計!RC+größe
C5:INDEX(D:D,2)                      |                                  | RC:INDEX(C[1],2)
SUM((C5,D5),C:C  5:5)                | SUM((C5,D5),C:C 5:5)             | SUM((RC,RC[1]),C R)
Table[2011]+T[[#This Row],[a b]]     | Table[2011]+T[@[a b]]            | Table[2011]+T[@[a b]]
T[[#headers],[#Data],[a]:[b'#]]      | T[[#Headers],[#Data],[a]:[b'#]]  | T[[#Headers],[#Data],[a]:[b'#]]
{1,-2;"a",true}                      | {1,-2;"a",TRUE}                  | {1,-2;"a",TRUE}
_xlfn.ANCHORARRAY(C5)+_xlfn.SINGLE(C:C) | C5#+@C:C                      | RC#+@C
_xlfn._xlws.SORT(C5)                 | SORT(C5)                         | SORT(RC)
_xlfn.LET(_xlpm.r,1,_xlpm.r+C5)      | LET(r,1,r+C5)                    | LET(_xlpm.r,1,_xlpm.r+RC)
_xlfn.LAMBDA(_xlop.x,1)(2)           | LAMBDA(x,1)(2)                   | LAMBDA(x,1)(2)
_xlfn.BYROW(C5,_xleta.SUM)           | BYROW(C5,SUM)                    | BYROW(RC,SUM)
IF(C5,,)                             |                                  | IF(RC,,)
Sheet1!#REF!+#REF!A1+#n/a            | #REF!+#REF!+#N/A                 | #REF!+#REF!+#N/A
"say ""A1"" "&C5                     |                                  | "say ""A1"" "&RC
C5.:.C9                              | _TRO_ALL(C5:C9)                  | _TRO_ALL(RC:R[4]C)
XFE1+A1048577+XFD1048576             |                                  | XFE1+A1048577+R[1048571]C[16381]
"""


@pytest.mark.parametrize("line", SPELLINGS.strip().splitlines())
def test_spellings(line):
    stored, typed, r1c1 = (field.strip() for field in line.split("|"))
    tree = parse(stored, 5, 3)
    assert to_a1(tree, 5, 3) == "=" + (typed or stored)
    assert to_r1c1(tree) == "=" + r1c1
    assert parse(r1c1, notation="r1c1") == tree


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("-2^2", "((-2)^2)"),
        ("2^3^2", "(2^3^2)"),
        ("2^-3%", "(2^((-3)%))"),
        ("1+2*3&4=5", "(((1+(2*3))&4)=5)"),
        ("-A1:B2 C1", "(-(A1:B2 C1))"),
        ("@A1:INDEX(B1,1)", "(@(A1:INDEX(B1,1)))"),
        ("1\n+\r\n2", "(1+2)"),
    ],
)
def test_precedence(text, grouped):
    tree = ast.rewrite(parse(text), lambda n: ast.Group(n) if isinstance(n, ast.Operation | ast.Unary) else n)
    assert render(tree, lambda reference: a1_reference(reference, 1, 1)) == grouped


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        ("=1+", "ends too soon", 3),
        ("=SUM(A1", r"\) is missing", 7),
        ("=SUM(A1))", "unexpected", 8),
        ('=1&"open', "text is not closed", 3),
        ("=IF(A1;2)", "commas", 6),
        ("=Table[Col", "not closed", 6),
        ("=T[#Some]", "not a part", 1),
        ("={1,2;3}", "differ in length", 1),
        ("={A1}", "array constant", 1),
        ("=1E999", "too large", 1),
        ("=" + "(" * 999 + "1" + ")" * 999, "nested", 1),
    ],
)
def test_errors_name_their_cause_and_place(text, cause, position):
    with pytest.raises(FormulaError, match=cause) as caught:
        parse(text)
    assert caught.value.position == position


def test_true_is_not_one():
    assert parse("TRUE") != parse("1")


def test_offsets_wrap_round_the_sheet():
    assert to_a1(parse("A1", 2, 2), 1, 1) == "=XFD1048576"


def test_no_node_stands_in_two_places():
    text = 'IF(x,1&"a"&TRUE&#N/A&#REF!,A1+S!A1+T[a]+PI())'
    nodes = [*ast.walk(parse(f"{text}+{text}")), *ast.walk(parse(text))]
    assert len(set(map(id, nodes))) == len(nodes)
