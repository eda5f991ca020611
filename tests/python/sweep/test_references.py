"""The library passes its own sweep, and references and case files are read as people write them."""

import json

import pytest
from support import ROOT

OPS = ROOT / "ops"
NAMES = {"bnll": "BNLL"}


@pytest.mark.parametrize("project", sorted(path.parent.name for path in OPS.glob("*/op_host")))
def test_the_library(sweep, project):
    """As it was built, with its project's reference."""
    assets = OPS / project / "tests/assets"
    cases = ["--cases", assets / "cases.json"] * (assets / "cases.json").exists()
    soc = ["--soc", "950"] * ("quant" in project)
    _, report = sweep(
        NAMES.get(project, project.title().replace("_", "")), "--golden", assets / "golden.py", *cases, *soc
    )
    assert report["findings"] == []
    assert all(run["counts"]["passed"] >= 20 for run in report["operators"][0]["runs"])


SPEC = """\
# 参考实现
import numpy as np
__spec__ = {"aclnnCelu": "Other", "celu": "Spec"}
__input__ = {"kernel": {"celu": "negative"}}

def negative(x, **kwargs):
    return [-abs(x)]

class Spec:
    def golden(x, Alpha1=None, **kwargs):
        assert (x <= 0).all() and kwargs["output_dtypes"] == ("float32",)
        assert kwargs["short_soc_version"] == "Ascend910B"
        if x.size == 2:
            raise ValueError("not for pairs")
        return [Alpha1 * np.expm1(x)]
"""


def test_the_vendors_conventions_in_files_from_windows(sweep, tmp_path):
    golden, cases = tmp_path / "参 考.py", tmp_path / "用 例.json"
    golden.write_bytes(("# coding: gbk\n" + SPEC).replace("\n", "\r\n").encode("gbk"))
    entry = {"note": "负数", "inputs": {"x": ["n"]}, "sizes": {"n": [2, 9]}, "attributes": {"alpha1": {"any": [2, 3]}}}
    for encoding in ("utf-8-sig", "gbk", "utf-16"):
        cases.write_bytes(json.dumps({"format": 1, "cases": [entry]}, ensure_ascii=False).encode(encoding))
        printed, report = sweep("Celu", "--golden", golden, "--cases", cases, "--types", "float32", status=1)
        assert report["operators"][0]["runs"][0]["counts"] == {"passed": 2, "skipped": 2}
        assert f"{golden}:15: ValueError: not for pairs" in printed


@pytest.mark.parametrize(
    "source, status, told",
    [
        ("import no_such_framework", 2, "needs no_such_framework"),
        ("def golden(x):\n    import en_dtypes_not_here", 2, "needs en_dtypes_not_here"),
        ("def other(x): ...", 2, "has no reference for Relu6"),
        ("raise SystemExit(0)", 2, "SystemExit"),
        ("def golden(x): ...", 1, "no case ran"),
        ("def golden(x): return x[:1]", 1, "y has the shape [2], but the reference's is [1]"),
        (
            "import torch\ndef golden(x): return torch.tensor(x).clip(0, 6) * 1.001",
            1,
            "e-05 + 0.0001 * |expected|",
        ),
    ],
)
def test_a_reference_that_is_at_fault(sweep, tmp_path, source, status, told):
    (tmp_path / "golden.py").write_text(source)
    assert told in sweep("Relu6", "--golden", tmp_path / "golden.py", "--types", "float32", status=status)[0]


@pytest.mark.parametrize(
    "text, told",
    [
        ("[", "Expecting value"),
        ("[" * 100_000, "nested too deeply"),
        ('{"format": 2, "cases": [{}]}', '"format": 1'),
        ('{"input": {}}', "a case has no 'input'"),
        ('{"inputs": {"z": [1]}}', "inputs has no 'z'; it has *, x"),
        ('{"inputs": {"x": [-1]}}', "the shape of x must be"),
        ('{"inputs": {"x": null}}', "x must be given"),
        ('{"inputs": {"x": ["n ** 9"]}}', "a formula has"),
        ('{"inputs": {"x": {"range": [1]}}}', "the range of x must be"),
        ('{"attributes": {"alpha1": "big"}}', "alpha1 must be float"),
        ('{"sizes": {"k": 1}}', "sizes has no 'k'; it has n"),
        ('{"types": {"x": "int8"}}', "types must fit"),
        ('{"inputs": {"x": [4]}, "cores": 3}', "cores must be even"),
    ],
    ids=lambda value: value[:24],
)
def test_a_case_file_that_is_at_fault(sweep, tmp_path, text, told):
    (tmp_path / "cases.json").write_text(
        text if "format" in text or text[0] == "[" else f'{{"format": 1, "cases": [{text}]}}'
    )
    assert told in sweep("Celu", "--cases", tmp_path / "cases.json", status=2)[0]


def test_inputs_go_by_name_where_the_names_agree(sweep, tmp_path):
    (tmp_path / "golden.py").write_text(
        "__spec__ = {'softsign_grad': 'Spec'}\n"
        "class Spec:\n"
        "    golden = staticmethod(lambda features, self: self / (1 + abs(features)) ** 2)"
    )
    sweep("SoftsignGrad", "--golden", tmp_path / "golden.py", "--types", "float32")


def test_an_attribute_may_have_the_suffix_of_a_name_that_ttk_reserves(sweep, scale):
    golden = ("tests/assets/golden.py", "def golden(x, alpha_in__): return x * alpha_in__")
    sweep(scale(golden), "--types", "float32", "--case", '{"inputs": {"x": [9]}, "attributes": {"alpha": 3}}')


def test_a_reference_that_lacks_bfloat16_gets_float32(sweep, tmp_path):
    golden = tmp_path / "golden.py"
    golden.write_text("import torch\ndef golden(x):\n    return torch.from_numpy(x).clamp(0, 6)\n")
    _, report = sweep("Relu6", "--golden", golden, "--types", "bfloat16", "--case", '{"inputs": {"x": [99]}}')
    assert report["operators"][0]["runs"][0]["counts"] == {"passed": 1}
