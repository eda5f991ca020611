"""`@asc.jit`."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, overload

from asctwin import _native

from asc.codegen.errors import CodegenError
from asc.codegen.functions import call_device_function
from asc.codegen.source import Source
from asc.ir import builder
from asc.runtime import config
from asc.runtime.arguments import Arguments, MockTensor
from asc.runtime.compiler import CodegenOptions, CompiledKernel, CompileOptions, compile_function
from asc.runtime.launcher import Launcher, LaunchOptions

__all__ = ["JITFunction", "MockTensor", "jit"]

_CODEGEN = {field.name for field in dataclasses.fields(CodegenOptions)}
_COMPILE = {field.name for field in dataclasses.fields(CompileOptions)}
_OPTIONS = _CODEGEN | _COMPILE | {"check"}


class _Options(NamedTuple):
    codegen: CodegenOptions = CodegenOptions()
    compile: CompileOptions = CompileOptions()
    check: str | None = None

    def changed(self, changes: dict[str, Any]) -> _Options:
        if unknown := sorted(changes.keys() - _OPTIONS):
            raise TypeError(f"there is no option {unknown[0]}; the options are {', '.join(sorted(_OPTIONS))}")
        check = changes.get("check", self.check)
        if check not in (None, "off", "warn", "error"):
            raise ValueError(f"check must be 'off', 'warn' or 'error', but is {check!r}")
        return _Options(_replaced(self.codegen, changes, _CODEGEN), _replaced(self.compile, changes, _COMPILE), check)


def _replaced(options: Any, changes: dict[str, Any], names: set[str]) -> Any:
    own = {name: changes[name] for name in changes.keys() & names}
    return dataclasses.replace(options, **own) if own else options


class JITFunction:
    """A kernel when the host launches it with `function[blocks](...)`, and a device function when a kernel calls it."""

    def __init__(self, fn: Callable[..., Any], **options: Any) -> None:
        self._source = Source(fn)
        self._options = _Options().changed(options)
        self._option_names = _OPTIONS - set(self._source.parameters)
        self._kernels: dict[Hashable, CompiledKernel] = {}
        self.fn = fn
        functools.update_wrapper(self, fn, updated=())

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not builder.is_building():
            name = self._source.name
            raise TypeError(
                f"{name} runs on the device: a kernel can call it, and the host can launch {name}[blocks](...)"
            )
        return call_device_function(self._source, args, kwargs)

    def __getitem__(self, where: int | tuple[int, Any]) -> Callable[..., None]:
        if builder.is_building():
            raise TypeError("a kernel cannot launch another; call it without the brackets")
        if isinstance(where, tuple) and not 1 <= len(where) <= 2:
            raise TypeError(f"a launch is kernel[blocks] or kernel[blocks, stream], but has {len(where)} values")
        options = LaunchOptions(*where) if isinstance(where, tuple) else LaunchOptions(where)
        return functools.partial(self._launch, Launcher(options))

    def _launch(self, launcher: Launcher, /, *args: Any, **kwargs: Any) -> None:
        options = self._options
        if names := kwargs.keys() & self._option_names:
            options = options.changed({name: kwargs.pop(name) for name in names})
        arguments = Arguments(self._source, self._source.bind(args, kwargs))
        mode = options.check or _native.check_mode()
        try:
            kernel = self._compiled(arguments, options.compile, mode != "off" or _native.is_profiling())
        except CodegenError as error:
            if not options.codegen.capture_exceptions and error.__cause__:
                raise error.__cause__ from None
            # The compiler's own frames say nothing about the mistake.
            raise error.with_traceback(None) from None
        # A process that only warns prints its findings, as any other program does.
        launcher.run(kernel.native, arguments, options.check if mode == "warn" else mode)

    def _compiled(self, arguments: Arguments, options: CompileOptions, is_checked: bool) -> CompiledKernel:
        soc = config.chip()
        key = (
            arguments.types,
            soc,
            is_checked,
            options.debug,
            options.insert_sync,
            options.auto_sync,
            options.kernel_type,
            options.matmul_cube_only,
        )
        kernel = self._kernels.get(key)
        if kernel is None or options.always_compile or not kernel.dependencies.hold():
            kernel = compile_function(self._source, arguments.for_compiling(), options, soc, is_checked)
            self._kernels[key] = kernel
        return kernel


@overload
def jit(fn: Callable[..., Any], **options: Any) -> JITFunction: ...
@overload
def jit(**options: Any) -> Callable[[Callable[..., Any]], JITFunction]: ...
def jit(fn: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Marks a function as a kernel or a device function. It is compiled at its first launch with each set of types.

    Ascend C: __global__ __aicore__

    Parameters:
        fn: The function.
        options: `check` ("off", "warn" or "error"; the default is ASCTWIN_CHECK), and the fields of CompileOptions and
            CodegenOptions. A launch takes them as keywords too.

    Limits:
        The function must be in a file or a notebook, where its source can be read.
    """
    _Options().changed(options)
    return functools.partial(JITFunction, **options) if fn is None else JITFunction(fn, **options)
