"""The ageing model's own views. Each computes a record of plain values, and then draws it."""
