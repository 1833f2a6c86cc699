"""Modules that hold other modules, or parameters."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, MutableSequence
from typing import Any, Self

from oneflow import Tensor
from oneflow.nn.modules.module import Module
from oneflow.nn.parameter import Parameter

__all__ = ["ModuleDict", "ModuleList", "ParameterDict", "ParameterList", "Sequential"]


class _Container(Module):
    _table = "_modules"

    # Unlike a list's or a dict's, a container's identity is all that counts.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @property
    def _entries(self) -> dict[str, Any]:
        entries: dict[str, Any] = getattr(self, self._table)
        return entries

    def _adopted(self, item: Any) -> Any:
        if self._table == "_parameters" and isinstance(item, Tensor):
            return item if isinstance(item, Parameter) else Parameter(item)
        if item is None or (self._table == "_modules" and isinstance(item, Module)):
            return item
        raise TypeError(f"{type(self).__name__} cannot hold a {type(item).__name__}")

    def __len__(self) -> int:
        return len(self._entries)


class _List(_Container, MutableSequence[Any]):
    def __init__(self, items: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.extend(items or ())

    def _of(self, entries: list[tuple[str, Any]]) -> Any:
        """A container of this kind, for a slice."""
        kind = ModuleList if self._table == "_modules" else ParameterList
        return kind(item for _, item in entries)

    def _renumber(self, items: list[Any]) -> None:
        setattr(self, self._table, {str(place): item for place, item in enumerate(items)})

    def _name_at(self, index: int) -> str:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} items")
        return [*self._entries][index]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._of([*self._entries.items()][index])
        return self._entries[self._name_at(index)]

    def __setitem__(self, index: Any, item: Any) -> None:
        self._entries[self._name_at(index)] = self._adopted(item)

    def __delitem__(self, index: Any) -> None:
        items = [*self]
        del items[index]
        self._renumber(items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._entries.values())

    def __add__(self, other: Iterable[Any]) -> Any:
        return self._of([(str(place), item) for place, item in enumerate([*self, *other])])

    def insert(self, index: int, value: Any) -> Self:  # type: ignore[override]
        items = [*self]
        items.insert(index, self._adopted(value))
        self._renumber(items)
        return self

    def append(self, value: Any) -> Self:  # type: ignore[override]
        if str(len(self)) in self._entries:  # The names of a slice need not start at 0.
            self._renumber([*self])
        self._entries[str(len(self))] = self._adopted(value)
        return self

    def extend(self, values: Iterable[Any]) -> Self:  # type: ignore[override]
        for item in [*map(self._adopted, values)]:
            self.append(item)
        return self


class _Dict(_Container, MutableMapping[str, Any]):
    def __init__(self, items: Mapping[str, Any] | Iterable[tuple[str, Any]] | None = None) -> None:
        super().__init__()
        self.update(items or ())

    def __getitem__(self, key: str) -> Any:
        return self._entries[key]

    def __setitem__(self, key: str, item: Any) -> None:
        register: Any = self.add_module if self._table == "_modules" else self.register_parameter
        register(key, self._adopted(item))

    def __delitem__(self, key: str) -> None:
        del self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)


class ModuleList(_List):
    """A list of modules, which are registered under their positions."""

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__(modules)


class ParameterList(_List):
    """A list of parameters. A plain tensor becomes one."""

    _table = "_parameters"


class ModuleDict(_Dict):
    """A dict of modules, which are registered under their keys."""

    def __init__(
        self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None
    ) -> None:
        super().__init__(modules)


class ParameterDict(_Dict):
    """A dict of parameters. A plain tensor becomes one."""

    _table = "_parameters"


class Sequential(_List):
    """Calls its modules in turn, each on the result of the one before. A dict gives them names."""

    def __init__(self, *modules: Module | dict[str, Any]) -> None:
        named = modules[0] if len(modules) == 1 and isinstance(modules[0], dict) else None
        super().__init__(modules if named is None else ())
        for name, module in (named or {}).items():
            self.add_module(name, module)

    def _of(self, entries: list[tuple[str, Any]]) -> Sequential:
        return Sequential(dict(entries))

    def forward(self, input: Any) -> Any:
        for module in self._modules.values():
            input = module(input)
        return input
