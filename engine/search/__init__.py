"""Search loops. They know no model, and keep nothing between generations but arrays."""
