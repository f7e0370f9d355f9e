"""The tests that teachers bring: suites for a test framework, and cases of input and answer."""
