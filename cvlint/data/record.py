"""A dataclass that is quick to define, since `dataclass` compiles each method at every start."""

from __future__ import annotations

from dataclasses import MISSING, Field, dataclass, field, fields
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record:
    """Compares, hashes and prints as a frozen dataclass does. Only mypy keeps it unchanged."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    __match_args__: ClassVar[tuple[str, ...]]
    _compared: ClassVar[list[str]]
    _required: ClassVar[set[str]]

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        # Without one, `dataclass` works the docstring out from the signature.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(init=False, eq=False, repr=False, kw_only=kw_only)(cls)
        cls._compared = [each.name for each in fields(cls) if each.compare]
        cls._required = {each.name for each in fields(cls) if each.default is MISSING}

    def __init__(self, *args: object, **keywords: object) -> None:
        # The class itself holds the defaults.
        given = dict(zip(self.__match_args__, args, strict=False), **keywords)
        is_complete = self._required <= given.keys() <= self.__dataclass_fields__.keys()
        if not is_complete or len(given) != len(args) + len(keywords):
            raise TypeError(f"wrong arguments for {type(self).__name__}")
        vars(self).update(given)

    def _key(self) -> tuple[object, ...]:
        return type(self), *map(self.__getattribute__, self._compared)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        shown = [f"{name}={getattr(self, name)!r}" for name in self.__dataclass_fields__]
        return f"{type(self).__name__}({', '.join(shown)})"
