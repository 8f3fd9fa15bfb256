- id: sheetlattice-lint
  name: sheetlattice lint
  description: Find formula smells in Excel workbooks.
  entry: sheetlattice lint
  language: python
  files: (?i)\.xl[st][xm]$
  exclude: (^|/)~\$  # the lock file that Excel keeps beside an open workbook
  require_serial: true
