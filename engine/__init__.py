"""Paretoscope's science and storage. It imports neither Dash nor Plotly."""

__version__ = "0.2.0"
