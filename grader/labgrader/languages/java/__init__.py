"""Java, built with javac."""

from labgrader.languages.java.language import Java

LANGUAGE = Java()
