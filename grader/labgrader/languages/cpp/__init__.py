"""C and C++, built with gcc and g++."""

from labgrader.languages.cpp import dialects
from labgrader.languages.cpp.language import CFamily

LANGUAGE = CFamily(dialects.CPP)
C = CFamily(dialects.C)
