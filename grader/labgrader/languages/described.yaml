# The bundled languages that are only data. A lab's `languages` take the same keys.
