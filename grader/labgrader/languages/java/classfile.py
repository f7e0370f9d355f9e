"""Reading and editing a compiled class, as chapter 4 of the JVM's specification lays it out."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

_UTF8, _LONG, _DOUBLE, _CLASS, _STRING, _METHOD, _INTERFACE_METHOD, _NAME_AND_TYPE = (
    1,
    5,
    6,
    7,
    8,
    10,
    11,
    12,
)
_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # the others have 4
_DUP, _VIRTUAL, _SPECIAL, _STATIC, _NEW = 0x59, 0xB6, 0xB7, 0xB8, 0xBB
_TABLE_SWITCH, _LOOKUP_SWITCH, _WIDE, _INCREMENT = 0xAA, 0xAB, 0xC4, 0x84
_OPERANDS = {
    **dict.fromkeys((0x10, 0x12, *range(0x15, 0x1A), *range(0x36, 0x3B), 0xA9, 0xBC), 1),
    **dict.fromkeys((0x11, 0x13, 0x14, 0x84, *range(0x99, 0xA9), *range(0xB2, 0xB9)), 2),
    **dict.fromkeys((0xBB, 0xBD, 0xC0, 0xC1, 0xC6, 0xC7), 2),
    0xC5: 3,
    0xB9: 4,
    0xBA: 4,
    0xC8: 4,
    0xC9: 4,
}


class Method(NamedTuple):
    owner: bytes
    name: bytes
    descriptor: bytes


class ClassFile:
    def __init__(self, data: bytes) -> None:
        self._head, self._pool = data[:8], [(0, b"")]
        at, count = 10, int.from_bytes(data[8:10], "big")
        while len(self._pool) < count:
            tag, at = data[at], at + 1
            if tag == _UTF8:
                size, at = int.from_bytes(data[at : at + 2], "big"), at + 2
            else:
                size = _SIZES.get(tag, 4)
            self._pool += [(tag, data[at : at + size]), *[(0, b"")] * (tag in (_LONG, _DOUBLE))]
            at += size
        self._body = bytearray(data[at:])

    def __bytes__(self) -> bytes:
        entries = (
            bytes([tag]) + (struct.pack(">H", len(content)) if tag == _UTF8 else b"") + content
            for tag, content in self._pool
            if tag
        )
        return self._head + struct.pack(">H", len(self._pool)) + b"".join(entries) + self._body

    def _number(self, at: int, size: int = 2) -> int:
        return int.from_bytes(self._body[at : at + size], "big")

    def _text(self, index: int) -> bytes:
        tag, content = self._pool[index]
        return content if tag == _UTF8 else self._text(int.from_bytes(content[:2], "big"))

    def _add(self, tag: int, *parts: bytes | int) -> int:
        content = (part if isinstance(part, bytes) else struct.pack(">H", part) for part in parts)
        self._pool.append((tag, b"".join(content)))
        return len(self._pool) - 1

    def _reference(self, method: Method) -> bytes:
        owner, name, descriptor = (self._add(_UTF8, part) for part in method)
        return struct.pack(
            ">HH", self._add(_CLASS, owner), self._add(_NAME_AND_TYPE, name, descriptor)
        )

    def _members(self) -> Iterator[tuple[bytes, bytes, range, int]]:
        """Each field's and method's name, descriptor, where its instructions lie, and its flags."""
        at = 8 + 2 * self._number(6)
        for _ in ("fields", "methods"):
            count, at = self._number(at), at + 2
            for _ in range(count):
                name, descriptor = (
                    self._text(self._number(at + 2)),
                    self._text(self._number(at + 4)),
                )
                flags = self._number(at)
                attributes, at, code = self._number(at + 6), at + 8, range(0)
                for _ in range(attributes):
                    if self._text(self._number(at)) == b"Code":
                        code = range(at + 14, at + 14 + self._number(at + 10, 4))
                    at += 6 + self._number(at + 2, 4)
                yield name, descriptor, code, flags

    def declares(self, name: bytes, descriptor: bytes) -> bool:
        return any(member[:2] == (name, descriptor) for member in self._members())

    def has_usual_main(self) -> bool:
        """Whether it declares `public static void main(String[])`."""
        usual = (b"main", b"([Ljava/lang/String;)V")
        return any(each[:2] == usual and each[3] & 9 == 9 for each in self._members())

    def _instructions(self) -> Iterator[int]:
        for _, _, code, _ in list(self._members()):
            at = code.start
            while at < code.stop:
                yield at
                operation, at = self._body[at], at + 1
                if operation in (_TABLE_SWITCH, _LOOKUP_SWITCH):
                    at += (code.start - at) % 4
                    low, high = struct.unpack_from(">ii", self._body + bytes(4), at + 4)
                    at += 16 + 4 * (high - low) if operation == _TABLE_SWITCH else 8 + 8 * low
                elif operation == _WIDE:
                    at += 5 if self._body[at] == _INCREMENT else 3
                else:
                    at += _OPERANDS.get(operation, 0)

    def _references(self) -> dict[int, Method]:
        found = {}
        for index, (tag, content) in enumerate(self._pool):
            if tag in (_METHOD, _INTERFACE_METHOD):
                owner, both = struct.unpack(">HH", content)
                name, descriptor = struct.unpack(">HH", self._pool[both][1])
                found[index] = Method(*map(self._text, (owner, name, descriptor)))
        return found

    def _indexes_of(self, method: Method) -> list[int]:
        return [index for index, each in self._references().items() if each == method]

    def calls(self) -> list[Method]:
        return list(self._references().values())

    def classes(self) -> list[bytes]:
        """The name of each class that it refers to, its own too."""
        return [self._text(index) for index, (tag, _) in enumerate(self._pool) if tag == _CLASS]

    def replace_static(self, method: Method, by: Method) -> None:
        for index in self._indexes_of(method):
            self._pool[index] = (_METHOD, self._reference(by))

    def replace_call(self, method: Method, by: Method) -> None:
        """Call the static `by` for an instance's method, or for a `new` with no arguments."""
        for index in self._indexes_of(method):
            operand = struct.pack(">H", index)
            call = struct.pack(">BH", _STATIC, self._add(_METHOD, self._reference(by)))
            for at in list(self._instructions()):
                here = self._body[at : at + 7]
                if here[:3] == bytes([_VIRTUAL]) + operand:
                    self._body[at : at + 3] = call
                elif here[0] == _NEW and here[3:] == bytes([_DUP, _SPECIAL]) + operand:
                    self._body[at : at + 7] = call + bytes(4)

    def replace_class(self, name: bytes, by: bytes) -> None:
        self._pool = [(t, c.replace(name, by) if t == _UTF8 else c) for t, c in self._pool]

    def change_strings(self, change: Callable[[bytes], bytes]) -> None:
        for index, (tag, _) in enumerate(list(self._pool)):
            if tag == _STRING and (changed := change(self._text(index))) != self._text(index):
                self._pool[index] = (tag, struct.pack(">H", self._add(_UTF8, changed)))
