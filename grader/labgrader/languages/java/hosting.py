"""Which Java programs can have all their runs in one JVM.

`Host.java` loads the program's classes anew for each run. That is the same as a fresh JVM only
for a program that can leave nothing behind in the library or on disk, so only such a one is hosted.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from labgrader.languages.java.classfile import ClassFile

_HARMLESS_CLASS = re.compile(
    rb"\[+[BCDFIJSZ]|labgrader/World.*|java/(?:math|text|time)/.*"
    rb"|java/lang/(?:Object|String\w*|CharSequence|Character|Boolean|Byte|Short|Integer|Long|Float"
    rb"|Double|Number|Math|System|Thread|Class|Enum|Record|Iterable|Comparable|Cloneable|Throwable"
    rb"|AutoCloseable|\w*(?:Exception|Error)|(?:invoke|runtime)/.*)"
    rb"|java/util/(?!Timer|Formatter|Properties|ServiceLoader|ResourceBundle)"
    rb"(?:(?:function|stream|regex|random)/)?[A-Z][\w$]*|java/util/concurrent/TimeUnit"
    rb"|java/io/(?:PrintStream|InputStream|InputStreamReader|BufferedReader|IOException|Serializable)"
)
_HARMFUL_METHOD = re.compile(
    rb"java/lang/System\.(?!getenv|getProperty|lineSeparator|arraycopy|gc$).*|java/io/PrintStream\.<.*"
    rb"|java/lang/Thread\.(?!currentThread|interrupt).*|java/lang/invoke/MethodHandle.*"
    rb"|java/lang/Class\.(?!get(?:Simple)?Name|desiredAssertionStatus).*|.*\.(?:setDefault|parallel\w*)"
)


def can_be_hosted(classes: Mapping[str, bytes], main: str) -> bool:
    """Whether a program's patched classes use only what keeps nothing from one run to the next."""
    parsed = {path.removesuffix(".class").encode(): ClassFile(c) for path, c in classes.items()}
    named = {name for code in parsed.values() for name in code.classes()}
    foreign = {re.sub(rb"^\[+L(.*);", rb"\1", name) for name in named} - parsed.keys()
    called = (b"%b.%b" % method[:2] for code in parsed.values() for method in code.calls())
    # The order of own objects in a hash table follows their addresses, which differ between runs.
    hashes_objects = len(parsed) > 1 and any(b"/Hash" in name for name in foreign)
    return (
        parsed[main.replace(".", "/").encode()].has_usual_main()
        and all(map(_HARMLESS_CLASS.fullmatch, foreign))
        and not any(map(_HARMFUL_METHOD.fullmatch, called))
        and not hashes_objects
    )
