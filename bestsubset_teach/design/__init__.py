"""From a formula and a table to checked columns of numbers."""
