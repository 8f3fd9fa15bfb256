-- A study. docs/mining.md describes every column. Any change here needs a new SCHEMA_VERSION in study.py.
-- Each column holds one type or NULL, and no name is a reserved word, so that other tools read it as it is.

CREATE TABLE study (
    schema_version INTEGER NOT NULL,
    sheetlattice_version TEXT NOT NULL,
    rules TEXT NOT NULL
);

CREATE TABLE files (
    path TEXT NOT NULL,
    workbook TEXT REFERENCES workbooks,
    cause TEXT,
    UNIQUE (workbook, path)
);

CREATE TABLE workbooks (
    workbook TEXT PRIMARY KEY,
    bytes INTEGER NOT NULL,
    status TEXT NOT NULL,
    cause TEXT,
    sheets INTEGER,
    hidden_sheets INTEGER,
    defined_names INTEGER,
    cells INTEGER,
    formulas INTEGER,
    patterns INTEGER,
    blocks INTEGER
);

CREATE TABLE patterns (
    workbook TEXT NOT NULL REFERENCES workbooks,
    pattern INTEGER NOT NULL,
    r1c1 TEXT NOT NULL,
    sheet TEXT NOT NULL,
    address TEXT NOT NULL,
    formula TEXT NOT NULL,
    entry TEXT NOT NULL,
    parsed INTEGER NOT NULL,
    cells INTEGER NOT NULL,
    blocks INTEGER NOT NULL,
    functions TEXT NOT NULL,
    operations INTEGER,
    refs INTEGER,
    conditionals INTEGER,
    depth INTEGER,
    PRIMARY KEY (workbook, pattern)
);

CREATE TABLE calls (
    workbook TEXT NOT NULL,
    pattern INTEGER NOT NULL,
    name TEXT NOT NULL,
    calls INTEGER NOT NULL,
    FOREIGN KEY (workbook, pattern) REFERENCES patterns
);

CREATE TABLE tables (
    workbook TEXT NOT NULL REFERENCES workbooks,
    sheet TEXT NOT NULL,
    address TEXT NOT NULL,
    name TEXT,
    height INTEGER NOT NULL,
    width INTEGER NOT NULL,
    header_rows INTEGER NOT NULL,
    total_rows INTEGER NOT NULL,
    axis TEXT NOT NULL,
    ranges INTEGER NOT NULL,
    formula_ranges INTEGER NOT NULL
);

CREATE TABLE findings (
    workbook TEXT NOT NULL REFERENCES workbooks,
    sheet TEXT NOT NULL,
    address TEXT NOT NULL,
    cells INTEGER NOT NULL,
    rule TEXT NOT NULL,
    category TEXT NOT NULL,
    severity TEXT NOT NULL,
    metric REAL,
    risk TEXT,
    message TEXT NOT NULL,
    fix TEXT
);
