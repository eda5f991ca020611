"""Structs of numbers, which the host fills in and a kernel reads."""

from __future__ import annotations

from typing import Any, ClassVar

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from asc.ir import builder, spelling
from asc.ir.nodes import Effect, Expression, Operation
from asc.language.core import scalar
from asc.language.core.dtype import DataType, bfloat16, int1
from asc.language.core.value import Value, blank, describe, is_run_time


def numpy_type(dtype: DataType) -> np.dtype[Any]:
    return np.dtype(ml_dtypes.bfloat16 if dtype == bfloat16 else bool if dtype == int1 else dtype.name)


class BaseField:
    size: int
    alignment: int
    offset: int

    def __init__(self, default: Any, name: str | None) -> None:
        self.default = default
        self.name = name

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.label = f"{owner.__name__}.{attribute}"
        self.member = spelling.identifier(self.name or attribute)

    def __get__(self, struct: Struct | None, owner: type) -> Any:
        if struct is None:
            return self
        return self.read(self._place(struct)) if is_run_time(struct) else self.load(self._bytes(struct))

    def __set__(self, struct: Struct, value: Any) -> None:
        if is_run_time(struct):
            builder.current().assign(self._place(struct), self.lower(value))
        elif is_run_time(value):
            raise TypeError(f"{self.label} belongs to the host here, so it cannot be {describe(value)}")
        else:
            self.store(self._bytes(struct), value)

    def _place(self, struct: Struct) -> Expression:
        return Operation(f"{{}}.{self.member}", (struct.expression,))

    def _bytes(self, struct: Struct) -> NDArray[np.uint8]:
        return struct._memory[self.offset : self.offset + self.size]

    def declaration(self) -> str:
        raise NotImplementedError

    def read(self, place: Expression) -> Any:
        raise NotImplementedError

    def lower(self, value: Any) -> Expression:
        raise NotImplementedError

    def load(self, memory: NDArray[np.uint8]) -> Any:
        raise NotImplementedError

    def store(self, memory: NDArray[np.uint8], value: Any) -> None:
        raise NotImplementedError


class Field(BaseField):
    """A number in a Struct. `name` is its name in C++."""

    def __init__(self, dtype: DataType, default: Any = None, name: str | None = None, enum: str | None = None) -> None:
        super().__init__(default, name)
        self.dtype = scalar.scalar_type(dtype).dtype
        self.size = self.alignment = dtype.sizeof()

    def declaration(self) -> str:
        return f"{self.dtype.cpp} {self.member}"

    def read(self, place: Expression) -> Any:
        return scalar.scalar_type(self.dtype).let(place, Effect.READS)

    def lower(self, value: Any) -> Expression:
        if not scalar.is_number(value):
            raise TypeError(f"{self.label} must be a number, but is {describe(value)}")
        return scalar.converted(value, self.dtype)

    def load(self, memory: NDArray[np.uint8]) -> Any:
        return memory.view(numpy_type(self.dtype))[0].item()

    def store(self, memory: NDArray[np.uint8], value: Any) -> None:
        if not (scalar.is_integer(value) if self.dtype.is_int() else scalar.is_number(value)):
            raise TypeError(f"{self.label} must be {self.dtype}, but is {describe(value)}")
        if self.dtype.is_int() and not self.dtype.limits()[0] <= int(value) <= self.dtype.limits()[1]:
            raise OverflowError(f"{self.label} must fit in {self.dtype}, but is {value}")
        memory.view(numpy_type(self.dtype))[0] = value


class StructField(BaseField):
    """A Struct in a Struct."""

    def __init__(self, struct_cls: type[Struct], default: Struct | None = None, name: str | None = None) -> None:
        if not (isinstance(struct_cls, type) and issubclass(struct_cls, Struct)):
            raise TypeError(f"struct_cls must be a subclass of Struct, but is {describe(struct_cls)}")
        super().__init__(default, name)
        self.struct_cls = struct_cls
        self.size, self.alignment = len(struct_cls._defaults), struct_cls._alignment

    def declaration(self) -> str:
        return f"{blank(self.struct_cls).cpp_type} {self.member}"

    def read(self, place: Expression) -> Any:
        return blank(self.struct_cls, expression=place)

    def lower(self, value: Any) -> Expression:
        return self._checked(value).lowered()

    def load(self, memory: NDArray[np.uint8]) -> Any:
        return blank(self.struct_cls, _memory=memory)

    def store(self, memory: NDArray[np.uint8], value: Any) -> None:
        memory[:] = self._checked(value)._memory

    def _checked(self, value: Any) -> Struct:
        if type(value) is not self.struct_cls:
            raise TypeError(f"{self.label} must be a {self.struct_cls.__name__}, but is {describe(value)}")
        return value


class Struct(Value):
    """A base for C structs, whose class attributes are `Field`s and `StructField`s. It takes them as keywords.

    Ascend C: struct

    Parameters:
        fields: Values for the fields. The others have their defaults, or 0.

    Limits:
        A kernel that is given one works on a copy. Fields are aligned to at most `pack` bytes, a keyword of the class.
    """

    hint = "fields"
    struct_fields: ClassVar[dict[str, BaseField]] = {}
    _defaults: ClassVar[NDArray[np.uint8]]
    _alignment: ClassVar[int]
    _pack: ClassVar[int]
    _built_in: ClassVar[str]
    _memory: NDArray[np.uint8]

    def __init_subclass__(cls, pack: int = 8, built_in: str = "") -> None:
        super().__init_subclass__()
        own = {name: one for name, one in vars(cls).items() if isinstance(one, BaseField)}
        if pack not in (1, 2, 4, 8):
            raise ValueError(f"pack must be 1, 2, 4 or 8, but is {pack!r}")
        if taken := sorted(own.keys() & {*dir(Struct), "dtype", "expression", *cls.struct_fields}):
            raise ValueError(f"{cls.__name__} cannot have a field called {taken[0]}, which Struct has a use for")
        end = max((one.offset + one.size for one in cls.struct_fields.values()), default=0)
        for one in own.values():
            one.offset = end + -end % min(one.alignment, pack)
            end = one.offset + one.size
        cls.struct_fields = cls.struct_fields | own
        cls._pack, cls._built_in = pack, built_in
        cls._alignment = min(pack, max((one.alignment for one in cls.struct_fields.values()), default=1))
        cls._defaults = np.zeros(max(end + -end % cls._alignment, 1), np.uint8)
        for one in cls.struct_fields.values():
            memory = cls._defaults[one.offset : one.offset + one.size]
            if one.default is not None:
                one.store(memory, one.default)
            elif isinstance(one, StructField):
                memory[:] = one.struct_cls._defaults

    def __init__(self, **fields: Any) -> None:
        vars(self)["_memory"] = self._defaults.copy()
        if builder.is_building():
            vars(self)["expression"] = self.lowered()
        for name, value in fields.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.struct_fields and name != "expression":
            raise AttributeError(f"{type(self).__name__} has no field {name}; it has {', '.join(self.struct_fields)}")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        if is_run_time(self):
            return super().__repr__()
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self.struct_fields)})"

    @property
    def cpp_type(self) -> str:
        if self._built_in:
            return self._built_in
        build = builder.current()
        build.module.members.update(one.member for one in self.struct_fields.values())
        body = "".join(f"  {one.declaration()};\n" for one in self.struct_fields.values())
        around = ("", "") if self._pack == 8 else (f"#pragma pack(push, {self._pack})\n", "\n#pragma pack(pop)")
        return build.define(type(self), type(self).__name__, lambda name: f"struct {name} {{\n{body}}};".join(around))

    def lowered(self) -> Expression:
        """A struct of the host's becomes a new one in the kernel."""
        if is_run_time(self):
            return self.expression
        variable = self.new_variable()
        variable.is_changed = True
        made = self.at(builder.current().let(variable, Operation(self.cpp_type + "{{}}")))
        for name, one in self.struct_fields.items():
            if one._bytes(self).any():
                setattr(made, name, getattr(self, name))
        return variable

    def pack(self) -> bytes:
        """Its bytes, as a kernel gets them."""
        return self._memory.tobytes()

    def addressof(self) -> int:
        """Where its bytes are in the host's memory."""
        return int(self._memory.ctypes.data)
