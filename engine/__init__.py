"""Paretoscope's science and storage. It imports neither Dash nor Plotly."""
