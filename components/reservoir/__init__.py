"""The reservoir model's own views. Each computes a record, which knows no Plotly, and then draws it."""
