"""What makes a workbook fragile, whether or not it is right today."""
