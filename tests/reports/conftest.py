from ..chromium import _context, browser, page  # noqa: F401
