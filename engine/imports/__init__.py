"""Fronts from other tools: files, arrays, data frames and pymoo results."""
