"""A dataclass that is quick to define, since `dataclass` compiles each method at every start."""

from __future__ import annotations

from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record:
    """Compares, hashes and prints as a frozen dataclass does. Only mypy keeps it unchanged."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    _compared: ClassVar[list[str]]

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        # Without one, `dataclass` works the docstring out from the signature.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(eq=False, repr=False, kw_only=kw_only)(cls)
        cls._compared = [each.name for each in fields(cls) if each.compare]

    def _key(self) -> tuple[object, ...]:
        return type(self), *map(self.__getattribute__, self._compared)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        shown = [f"{name}={getattr(self, name)!r}" for name in self.__dataclass_fields__]
        return f"{type(self).__name__}({', '.join(shown)})"
