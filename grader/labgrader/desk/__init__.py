"""Marking in the browser: the report's pages, served on this machine with the means to decide."""
