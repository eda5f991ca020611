"""Compiles a kernel, and each device function once for each set of argument types that it gets."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from asc.codegen.compilation import Compilation, Widened
from asc.codegen.constants import fingerprint
from asc.codegen.errors import CodegenError
from asc.codegen.scope import Slot, is_plain_number
from asc.codegen.source import Source
from asc.codegen.statements import Interpreter
from asc.ir import builder, folding, sync
from asc.ir.nodes import Effect, Function, Literal, Operation, Pipe, Variable
from asc.language.core import scalar
from asc.language.core.dtype import DataType
from asc.language.core.tensor import GlobalTensor
from asc.language.core.value import Value, describe, is_run_time
from asc.language.kinds import braced

MAX_CALL_DEPTH = 32


def compile_kernel(source: Source, arguments: Mapping[str, Any], soc: str, insert_sync: bool | None) -> Compilation:
    """An argument is a constant, or a value that stands for its type."""
    loop_types: dict[Hashable, DataType] = {}
    while True:
        try:
            with Compilation(soc, loop_types) as build:
                build.location = source.location
                build.dependencies.use_argument(tuple(arguments.values()))
                with build.function(source.name) as function:
                    _interpret(build, source, source, arguments, function)
                    is_synced = build.wants_sync if insert_sync is None else insert_sync
                    if is_synced:
                        build.pipe()
            break
        except Widened:
            continue
    build.dependencies.finish()
    if is_synced:
        sync.insert_sync(build.module)
    for function in build.module.functions:
        folding.fold(function)
    return build


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """Changes each run-time value, also in lists, tuples and dicts."""
    if is_run_time(value):
        return change(value)
    if isinstance(value, dict):
        return {key: _mapped(one, change) for key, one in value.items()}
    if not isinstance(value, (list, tuple)):
        return value
    items = [_mapped(one, change) for one in value]
    return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)


def _leaves(value: Any) -> list[Any]:
    found: list[Value] = []
    _mapped(value, found.append)
    return found


def _interpret(
    build: Compilation, source: Source, key: Hashable, arguments: Mapping[str, Any], function: Function
) -> tuple[list[Any], Any]:
    """Gives the values that stood for the run-time arguments, and the function's result."""
    build.dependencies.use_function(source)
    interpreter, parameters = Interpreter(build, source, key), []
    for name, argument in arguments.items():

        def declare(value: Value, name: str = name) -> Value:
            function.parameters.append(value.new_variable(name))
            parameters.append(value.at(function.parameters[-1]))
            return parameters[-1]

        value = _mapped(argument, declare)
        interpreter.scope.names[name] = Slot(value) if is_run_time(value) and not value.is_object else value
    return parameters, interpreter.run()


@dataclass
class _DeviceFunction:
    function: Function
    parameters: list[Any]
    result: Any
    returned: list[Value]
    """The run-time values in the result, less the objects that it was given."""


def call_device_function(source: Source, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    build = cast(Compilation, builder.current())
    arguments = {name: _passed(source, name, value) for name, value in source.bind(args, kwargs).items()}
    key = source, fingerprint(_mapped(arguments, _type_key))
    if key in build.callers:
        raise TypeError(f"{source.name} calls itself with arguments of the same types; only a ConstExpr can end that")
    if len(build.callers) == MAX_CALL_DEPTH:
        raise OverflowError(f"device functions may call one another {MAX_CALL_DEPTH} deep")
    location = build.location
    if key not in build.device_functions:
        build.callers.append(key)
        build.device_functions[key] = _compile(build, source, key, arguments)
        build.callers.pop()
    build.location = location
    return _emit_call(build, build.device_functions[key], _leaves(arguments))


def _passed(source: Source, name: str, value: Any) -> Any:
    if name in source.constants:
        return source.constant(name, value)
    if not is_plain_number(value):
        return value
    dtype = scalar.type_of(value)
    return scalar.scalar_type(dtype).at(scalar.converted(value, dtype))


def _type_key(value: Value) -> object:
    return type(value), value.cpp_type, vars(value).get("dtype"), vars(value).get("shape")


def _compile(build: Compilation, source: Source, key: Hashable, arguments: Mapping[str, Any]) -> _DeviceFunction:
    build.location = source.location
    with build.function(source.name) as function:
        parameters, result = _interpret(build, source, key, arguments, function)
        given = [one.expression for one in parameters if one.is_object]
        returned = [one for one in _leaves(result) if one.expression not in given]
        if kept := [one for one in returned if not one.is_copyable]:
            raise CodegenError(f"{describe(kept[0])} cannot be returned; make it in the caller", build.location)
        if len(returned) == 1:
            function.result = returned[0].cpp_type
            build.do(Operation("return {}", (returned[0].expression,)))
        elif returned:
            function.result = f"std::tuple<{', '.join(one.cpp_type for one in returned)}>"
            build.do(Operation("return {}", (braced([one.expression for one in returned]),)))
    return _DeviceFunction(function, parameters, result, returned)


def _emit_call(build: Compilation, callee: _DeviceFunction, arguments: list[Any]) -> Any:
    function = callee.function
    build.count(function.steps)
    objects = {own.expression: given for own, given in zip(callee.parameters, arguments) if given.is_object}
    for own, given in zip(callee.parameters, arguments):
        if isinstance(given, GlobalTensor) and own.dtype is not None:
            given.settle(own.dtype)
        if given.is_object and isinstance(given.expression, Variable):
            given.expression.is_changed = True
    operands = (*(one.expression for one in arguments), *(build.shared(one.type, one.hint) for one in function.shared))
    call = Operation(f"{function.name}({', '.join(['{}'] * len(operands))})", operands)
    results = iter(_results(build, callee, call, Pipe.ANY if sync.uses_pipes(function) else None))
    return _mapped(callee.result, lambda one: objects[one.expression] if one.expression in objects else next(results))


def _results(build: Compilation, callee: _DeviceFunction, call: Operation, pipe: Pipe | None) -> list[Value]:
    if not callee.returned:
        build.do(call, pipe)
        return []
    if len(callee.returned) == 1:
        return [callee.returned[0].let(call, Effect.CHANGES, pipe)]
    whole = Variable(callee.function.result, build.block, hint="results", is_object=True)
    build.let(whole, call, Effect.CHANGES, pipe)
    return [one.let(Operation("std::get<{}>({})", (Literal(str(at)), whole))) for at, one in enumerate(callee.returned)]
