"""The Studies page: set up, start, watch and browse a study."""
