"""The vendor's include paths, which include/vendor_paths.txt lists."""

import re

import pytest
from support import ROOT

LISTED = (ROOT / "include/vendor_paths.txt").read_text()


@pytest.fixture(scope="module")
def texts(asctwin):
    """Of each generated header, by its path."""
    folder = asctwin.path.resolve().parents[1] / "include"
    paths = [path for path in folder.rglob("*.h") if path.relative_to(folder).parts[0] not in ("asctwin", "aclnnop")]
    return {str(path.relative_to(folder)): path.read_text() for path in paths}


def included_by(text):
    return tuple(re.findall(r'#include "(.*)"', text))


@pytest.mark.parametrize(
    "path",
    [
        "adv_api/math/erf.h",
        "lib/math/erf.h",
        "ascendc/highlevel_api/lib/math/erf.h",
        "math/erf.h",
        "lib/matrix/matmul/tiling.h",
        "lib/softmax/softmax.h",
        "kernel_cube_intf.h",
        "tiling/matrix/matmul_tiling_base.h",
        "ascendc/host_api/tiling/template_argument.h",
        "runtime/continuous_vector.h",
        "aclnn/opdev/platform.h",
        "util/bfloat16.h",
        "toolchain/slog.h",
    ],
)
def test_a_path_has_each_spelling(texts, path):
    assert included_by(texts[path])


@pytest.mark.parametrize("architecture", ["dav-2201", "dav-3510"])
def test_every_header_compiles_alone(asctwin, texts, tmp_path, architecture):
    """A header is nothing but its includes, so one stands for all that have the same."""
    examples = {included_by(text): path for path, text in texts.items() if not path.startswith("aclnn_")}
    listed = {tuple(line.split()[1:]) for line in LISTED.splitlines() if line.startswith("==")}
    examples |= {included_by(text): path for path, text in texts.items() if included_by(text) in listed}
    assert listed <= set(examples)
    sources = [tmp_path / f"{number}.cpp" for number in range(len(listed))]
    for source, includes in zip(sources, listed):
        source.write_text(f'#include "{examples[includes]}"\n')
    asctwin("cc", f"--npu-arch={architecture}", "-fsyntax-only", *sources)


def test_host_code_gets_the_names_that_come_with_its_headers(asctwin, tmp_path):
    (tmp_path / "user.cpp").write_text(
        """
#include "lib/matrix/matmul/tiling.h"
#include "register/register.h"
#include "runtime/rt.h"
#include "util/bfloat16.h"
#include "utils/extern_math_util.h"
domi::Status Name(const ge::Operator&, vector<string>&) { return domi::SUCCESS; }
int main() {
  int8_t product = 0;
  const bool isRight = ge::MulOverflow(16, 8, product) && !ge::MulOverflow(-16, 8, product) && product == -128 &&
                       Ops::Base::bfloat16(1.0F + 3.0F / 256).value == 0x3F82 && TCubeTiling().M == 0;
  char text[8] = {};
  const bool hasTables = rtGetSocSpec("AICoreSpec", "l0_a_size", text, 8) == 0 && std::string(text) == "65536" &&
                         rtGetSocSpec("AICoreSpec", "l0_a_size", text, 5) != 0;
  return isRight && hasTables ? 0 : 1;
}
"""
    )
    asctwin.program(
        "g++",
        "-std=c++17",
        "-isystem",
        asctwin.path.resolve().parents[1] / "include",
        "-fsyntax-only",
        tmp_path / "user.cpp",
    )
    asctwin("run", tmp_path / "user.cpp")
