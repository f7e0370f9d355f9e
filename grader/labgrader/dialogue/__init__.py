"""Reading and following a dialogue whose wording is not known."""
