"""What a judge is, what it is given, and how it says what it found. Public as `labgrader.api`."""
