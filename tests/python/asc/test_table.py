"""The table of forms agrees with the C++ headers, with the manual, and with the stubs."""

import inspect
import runpy

import asc
import pytest
from asc.language import kinds
from asc.language.core.dtype import BY_NAME
from asc.language.core.literals import Setting
from asc.language.core.range import Turns
from asc.language.core.value import Value
from asc.runtime import config
from asc.runtime.jit import MockTensor
from support import ROOT

PUBLIC = {name: getattr(asc, name) for name in asc.__all__} | {f"adv.{n}": getattr(asc.adv, n) for n in asc.adv.__all__}
METHODS = {
    f"{name}.{member}": method
    for name, owner in PUBLIC.items()
    if inspect.isclass(owner)
    for member, method in vars(owner).items()
    if hasattr(method, "forms")
}
ROWS = {name: row for name, row in (PUBLIC | METHODS).items() if hasattr(row, "forms")}

# The elements are float16, except in these.
TYPES = {
    "bitwise_and bitwise_not bitwise_or shift_left shift_right adv.xor": {"T": asc.int16},
    "add_relu_cast sub_relu_cast mul_cast": {"U": asc.int8},
    "add_deq_relu": {"T": asc.int32},
    "cast_deq": {"T": asc.int16, "U": asc.int8},
    "compare compare_scalar select set_aipp_functions": {"U": asc.uint8},
    "set_aipp_functions": {"T": asc.uint8},
    "gather_mask": {"": asc.uint16},
    "mmad fixpipe": {"C": asc.float32},
    "scalar_cast": {"T": asc.int32},
}
MEMBERS = {
    asc.TPosition: asc.TPosition.VECIN,
    asc.HardEvent: asc.HardEvent.V_S,
    asc.RoundMode: asc.RoundMode.CAST_ROUND,
}


class Caller:
    """Calls each form with arguments that it makes up from the form's own parameters."""

    def __init__(self, address, number, name):
        self.address, self.number, self.types = address, number, {}
        for names, types in TYPES.items():
            self.types |= types if name in names.split() else {}

    def dtype(self, name):
        return BY_NAME.get(name) or self.types.get(name, asc.float16)

    def made(self, name, element="T"):
        name = name.removeprefix("adv.")
        if name in ("LocalTensor", "BaseTensor"):
            return asc.LocalTensor(self.dtype(element))
        if name in ("GlobalTensor", "GlobalAddress"):
            tensor = asc.GlobalTensor()
            tensor.set_global_buffer(self.address)
            tensor = tensor.reinterpret_cast(self.dtype(element))
            return tensor if name == "GlobalTensor" else tensor.get_phy_addr()
        if name == "MatmulType":
            return asc.adv.MatmulType(asc.TPosition.GM, asc.CubeFormat.ND, asc.float16)
        if name == "Array":
            return asc.array(asc.int32, 2)
        kind = Value.classes[name]
        return kind(*self.arguments(kind.__init__.forms[0])) if hasattr(kind.__init__, "forms") else kind()

    def argument(self, kind):
        if isinstance(kind, kinds.Object):
            return self.made(kind.name, kind.element)
        if isinstance(kind, kinds.Several):
            return [self.argument(kind.element) for _ in range(kind.length)]
        if isinstance(kind, kinds.Either):
            return self.argument(kind.second or kind.first)
        if isinstance(kind, kinds.Member):
            return MEMBERS.get(kind.enumeration, next(iter(kind.enumeration)))
        if isinstance(kind, kinds.Constant):
            return self.argument(kind.inner) if isinstance(kind.inner, kinds.Member) else 1
        if isinstance(kind, kinds.Type):
            return self.dtype(kind.variable)
        return "text" if isinstance(kind, kinds.Text) else self.number

    def arguments(self, form):
        # Flags that are constants choose variants which a chip may lack.
        parameters = [one for one in form.parameters if one.name != "data_format_nz"]
        if form.cpp == "MatmulConfig":
            return []
        return [asc.Hardware.UB if one.name == "hard" else self.argument(one.kind) for one in parameters]

    def call(self, name, form):
        owner, _, member = name.rpartition(".")
        if member == "__init__":
            made = PUBLIC[owner](*self.arguments(form))
            for parameter in form.parameters if hasattr(made, "_field") and form is made.__init__.forms[0] else ():
                if isinstance(parameter.kind, (kinds.Integer, kinds.Real, kinds.Flag)):
                    setattr(made, parameter.name, getattr(made, parameter.name))
        else:
            result = ROWS[name](*([self.made(owner)] if name in METHODS else []), *self.arguments(form))
            made = result.advance() if isinstance(result, Turns) else result
        if isinstance(made, Setting):
            made.lowered()


def call_all(address, number, names):
    for name in names:
        for form in ROWS[name].forms:
            Caller(address, number, name).call(name, form)


@asc.jit
def everything(address, number, names: asc.ConstExpr):
    call_all(address, number, names)


@pytest.mark.parametrize("soc", ["Ascend910B1", "Ascend950"])
def test_every_form_compiles(soc, monkeypatch, tmp_path):
    monkeypatch.setenv("DRY_RUN", "1")
    monkeypatch.setenv("PYASC_DUMP_PATH", str(tmp_path))
    config.set_platform("Model", soc)
    names = ["scatter"] if soc == "Ascend950" else [name for name in ROWS if name != "scatter"]
    everything[1](MockTensor(asc.uint8), 1, names, debug=True, insert_sync=False)
    written = (tmp_path / "ascendc.cpp").read_text()
    missing = {form.counterpart for name in names for form in ROWS[name].forms if form.counterpart not in written}
    assert missing <= {"GetTPipePtr"}


@pytest.mark.parametrize("name", sorted(name for name, row in (PUBLIC | METHODS).items() if inspect.isfunction(row)))
def test_help_has_the_purpose_the_counterpart_the_parameters_and_the_limits(name):
    function = (PUBLIC | METHODS)[name]
    text = inspect.getdoc(function)
    assert text.partition("\n\n")[0].endswith(".")
    assert all(f"\n{heading}" in text for heading in ("Ascend C: ", "Parameters:\n", "Limits:\n"))
    assert "Ascend C: \n" not in text
    forms = getattr(function, "forms", ())
    names = [one.name for form in forms for one in form.parameters] if forms else inspect.signature(function).parameters
    assert all(f"\n    {parameter}: " in text for parameter in names)


@pytest.mark.parametrize("package", [asc.language, asc.adv])
def test_the_stubs_are_up_to_date(package):
    script = runpy.run_path(str(ROOT / "scripts/write_stubs.py"))
    path, text = script["formatted"](package)
    assert path.read_text() == text, "run scripts/write_stubs.py"
