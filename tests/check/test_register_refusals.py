"""Register and SIMT calls that the vendor's compiler refuses, each beside the nearest call that it takes."""

import pytest

PRELUDE = """#include "kernel_operator.h"
#include "simt_api/cooperative_groups.h"
using namespace AscendC;
using namespace Reg;
using namespace cooperative_groups;
template <class T> using Pair = RegTensor<T, RegTraitNumTwo>;
template <class T> extern RegTensor<T> r;
template <class T> extern Pair<T> pair;
template <class T> extern T* p;
extern MaskReg m, n;
extern UnalignReg u;
constexpr auto kMerging = MaskMergeMode::MERGING, kZeroing = MaskMergeMode::ZEROING;
constexpr auto kBlocks = DataCopyMode::DATA_BLOCK_COPY;
constexpr DivSpecificMode kZeroUlp{kZeroing, false, DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr SqrtSpecificMode kFast{kZeroing, false, SqrtAlgo::FAST_INVERSE};
template <RegLayout layout> constexpr CastTrait kAt{layout, SatMode::UNKNOWN, kZeroing, RoundMode::UNKNOWN};
template <class T> T Answer() { return T(); }
"""

# A call with a gap, what must not fill it, what may, and words of the refusal.
RULES = [
    ("Reg::@<float, kMerging>(r<float>, r<float>, r<float>, m)", "Sub", "Max", "Reg::Sub only takes"),
    ("Adds<float, float, @>(r<float>, r<float>, 1.0f, m)", "kMerging", "kZeroing", "Reg::Adds only takes"),
    ("Move<float, @>(r<float>, r<float>, m)", "kZeroing", "kMerging", "Reg::Move only takes"),
    ("Truncate<half, RoundMode::CAST_RINT, @>(r<half>, r<half>, m)", "kMerging", "kZeroing", "Reg::Truncate only"),
    ("Mul<@>(r<float>, r<float>, r<float>, m)", "half", "float", "Reg::Mul: the stated type"),
    ("And(r<@>, r<@>, r<@>, m)", "float", "bool", "Reg::And does not take"),
    ("Not(r<@>, r<@>, m)", "bfloat16_t", "half", "Reg::Not does not take"),
    ("Muls(r<@>, r<@>, 2, m)", "bfloat16_t", "half", "Reg::Muls does not take"),
    ("Reg::Arange(r<@>, 0)", "uint32_t", "int32_t", "Reg::Arange does not take"),
    ("Squeeze(r<@>, r<@>, m)", "bfloat16_t", "half", "Reg::Squeeze does not take"),
    ("Div<@, &kZeroUlp>(r<@>, r<@>, r<@>, m)", "half", "float", "Reg::Div does not have this algorithm"),
    ("Sqrt<@, &kFast>(r<@>, r<@>, m)", "half", "float", "Reg::Sqrt does not have this algorithm"),
    ("ShiftLeft(r<uint32_t>, r<uint32_t>, r<@>, m)", "uint32_t", "int32_t", "distances must be signed"),
    ("ShiftRights@(r<int32_t>, r<int32_t>, 3, m)", "", "<int32_t, int16_t>", "must be an int16_t"),
    ("LocalMemBar<MemType::VEC_LOAD, MemType::@>()", "VEC_LOAD", "SCALAR_STORE", "LocalMemBar does not order"),
    ("Cast<float, half, kAt<RegLayout::@>>(r<float>, r<half>, m)", "TWO", "ONE", "RegLayout::ZERO or ONE"),
    ("Gather(r<half>, p<half>, r<@>, m)", "uint32_t", "uint16_t", "Reg::Gather: the indices"),
    ("Gather(r<@>, p<int8_t>, r<uint16_t>, m)", "int8_t", "int16_t", "widens bytes to 16 bits"),
    ("Gather(r<float>, r<float>, r<@>)", "int32_t", "uint32_t", "Reg::Gather within a register"),
    ("Scatter(p<int64_t>, pair<int64_t>, @<uint64_t>, m)", "r", "pair", "Reg::Scatter: the indices"),
    ("GatherB(@<int64_t>, p<int64_t>, r<uint32_t>, m)", "pair", "r", "Reg::GatherB does not take"),
    ("Load(@<int64_t>, p<int64_t>)", "pair", "r", "Reg::Load does not take"),
    ("LoadAlign<@, kBlocks>(r<@>, p<@>, 1, m)", "int64_t", "float", "LoadAlign of blocks"),
    ("StoreAlign<@, kBlocks>(p<@>, r<@>, 1, m)", "int64_t", "float", "StoreAlign of blocks"),
    ("LoadUnAlign<half, PostLiteral::POST_MODE_@>(r<half>, u, p<half>, 3)", "NORMAL", "UPDATE", "LoadUnAlign with a"),
    ("StoreAlign<half, MaskDist::@>(p<half>, m)", "DIST_DS", "DIST_PACK", "StoreAlign of a mask"),
    ("StoreUnAlign(p<@>, m, u)", "uint8_t", "uint16_t", "StoreUnAlign of a mask"),
    ("Interleave(@<int64_t>, @<int64_t>, @<int64_t>, @<int64_t>)", "r", "pair", "only with RegTraitNumTwo"),
    ("DeInterleave<@>(m, n, m, n)", "int64_t", "float", "DeInterleave of masks"),
    ("Pack(r<@>, r<int32_t>)", "int16_t", "uint16_t", "Pack makes unsigned"),
    ("UnPack(r<@>, r<int16_t>)", "uint32_t", "int32_t", "both signed or both unsigned"),
    ("Reduce(r<@>, r<int16_t>, m)", "int16_t", "int32_t", "sums 16-bit integers in 32 bits"),
    ("asc_atomic_sub(p<@>, {})", "half", "half2", "asc_atomic_sub does not take"),
    ("asc_atomic_exch(p<@>, {})", "bfloat16_t", "float", "asc_atomic_exch does not take"),
    ("asc_atomic_add(p<@>, {})", "float2", "half", "asc_atomic_add does not take"),
    ("asc_atomic_cas(p<@>, {}, {})", "short2", "half2", "asc_atomic_cas does not take"),
    ("asc_shfl(*p<@>, 0)", "float2", "half2", "a warp shuffle takes"),
    ("tiled_partition<@>(tiled_partition<8>(this_thread_block()))", "8", "4", "a tile must be smaller"),
    ("asc_vf_call<Answer<@>>(dim3(1))", "int", "void", "must return void"),
]


def compile_calls(asctwin, folder, calls, status):
    source = folder / "calls.asc"
    body = "".join(f"  {call};\n" for call in calls)
    source.write_text(f"{PRELUDE}__aicore__ inline void Calls() {{\n{body}}}\n")
    return asctwin("cc", "--npu-arch=dav-3510", "-fsyntax-only", source, status=status)


@pytest.fixture(scope="module")
def refusals(asctwin, tmp_path_factory):
    """The compiler's errors for the faulty calls. They share sources, as many as fit under Clang's limit of errors."""
    calls = [call.replace("@", faulty) for call, faulty, _, _ in RULES]
    errors = []
    for first in range(0, len(calls), 14):
        result = compile_calls(asctwin, tmp_path_factory.mktemp("refusals"), calls[first : first + 14], status=None)
        assert result.returncode != 0
        errors += [line for line in result.stderr.splitlines() if "error" in line]
    return errors


@pytest.mark.parametrize("words", [words for _, _, _, words in RULES])
def test_call_is_refused(refusals, words):
    assert any(words in line for line in refusals), "\n".join(refusals)


def test_correct_twins_compile(asctwin, tmp_path):
    calls = [call.replace("@", correct) for call, _, correct, _ in RULES]
    assert "error" not in compile_calls(asctwin, tmp_path, calls, status=0).stderr
