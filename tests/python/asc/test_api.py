"""The API's functions against NumPy, with the checker on. Each kernel tries many, since compiling takes the time."""

import math

import asc
import ml_dtypes
import numpy as np
import pytest
from asc.runtime import config
from kernel_parts import load, report, reported, view

N = 64
GENERATOR = np.random.default_rng(7)
X, Y = GENERATOR.uniform(0.1, 0.9, (2, N)).astype(np.float32)
WIDE_X, WIDE_Y = X.astype(np.float64), Y.astype(np.float64)


def tensor(dtype=asc.float32, count=N):
    return asc.LocalTensorAuto(dtype, count)


def filled(values, dtype):
    made = tensor(dtype, max(len(values), 8))
    for index, value in enumerate(values):
        made.set_value(index, value)
    return made


def chosen(z, x, y):
    bits = tensor(asc.uint8, 32)
    asc.compare(bits, x, y, asc.CMPMODE.LT, N)
    asc.select(z, bits, x, y, asc.SelMode.VSEL_TENSOR_TENSOR_MODE, N)


def above(z, x, y):
    bits = tensor(asc.uint8, 32)
    asc.compare_scalar(bits, x, 0.5, asc.CMPMODE.GT, N)
    asc.select(z, bits, x, -2, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, N)


def through(dtype, mode):
    def convert(z, x, y):
        narrow = tensor(dtype)
        asc.cast(narrow, x, mode, N)
        asc.cast(z, narrow, asc.RoundMode.CAST_NONE, N)

    return convert


def under_the_set_mask(z, x, y):
    asc.set_vector_mask(5, asc.float32)
    asc.add(z, x, y, 0, 1, asc.BinaryRepeatParams(), is_set_mask=False)
    asc.reset_mask()


def sorted_scores(z, x, y):
    pairs, indices, scores = tensor(count=2 * N), filled(range(N), asc.uint32), asc.LocalTensor(asc.float32)
    asc.adv.concat(scores, x, tensor(), N // 16)
    asc.sort(pairs, scores, indices, tensor(count=2 * N), N // 32, is_full_sort=True)
    asc.adv.extract(z, indices, pairs, N // 32)


def merged_scores(z, x, y):
    halves, pairs, indices = tensor(count=2 * N), tensor(count=2 * N), filled(range(N), asc.uint32)
    asc.sort32(halves, x, indices, 2)
    lists = asc.MrgSortSrcList(asc.float32, halves, halves[asc.get_sort_offset(32) :])
    asc.mrg_sort(pairs, lists, asc.MrgSort4Info([32, 32, 0, 0], valid_bit=3))
    asc.adv.extract(z, indices, pairs, 2)


def every_second(z, x, y):
    z.set_value(N - 1, asc.gather_mask(z, x, 2, False, 0, asc.GatherMaskParams(1, 1, 8, 0)))


def softmax(z, x, y):
    rows = x.reinterpret_cast(asc.float32)
    rows.set_shape_info(asc.ShapeInfo(asc.array(asc.int32, (4, 16))))
    asc.adv.softmax(z, tensor(), tensor(), rows, asc.adv.SoftmaxTiling())


def rms_norm(z, x, y):
    shape = {"b_length": 1, "s_length": 4, "h_length": 16, "original_h_length": 16, "reciprocal_of_h_length": 1 / 16}
    asc.adv.rmsnorm(z, x, y, 0.25, asc.adv.RmsNormTiling(**shape))


def quantized(z, x, y):
    narrow, halves = tensor(asc.int8), tensor(asc.half)
    asc.adv.quant(narrow, x, 8, -3, config=asc.adv.QuantConfig(N))
    asc.cast(halves, narrow, asc.RoundMode.CAST_NONE, N)
    asc.cast(z, halves, asc.RoundMode.CAST_NONE, N)


def into(values, where=None):
    """What a tensor of ones holds afterwards."""
    whole = np.ones(N)
    whole[where if where is not None else slice(np.size(values))] = values
    return whole


def cases(x, y):
    rows = x.reshape(4, 16)
    unary = {"abs": abs(x), "exp": np.exp(x), "ln": np.log(x), "reciprocal": 1 / x, "relu": x, "sqrt": x**0.5}
    binary = {"add": x + y, "sub": x - y, "mul": x * y, "div": x / y, "max": np.fmax(x, y), "min": np.fmin(x, y)}
    binary |= {"sub_relu": np.fmax(x - y, 0), "fused_mul_add": x + y, "mul_add_dst": x * y + 1}
    scalar = {"adds": x + 0.5, "muls": x / 2, "maxs": np.fmax(x, 0.5), "mins": np.fmin(x, 0.5), "axpy": x / 2 + 1}
    adv = {name: getattr(np, name)(x) for name in "ceil cos cosh floor log round sign sin sinh tan tanh trunc".split()}
    adv |= {name: np.vectorize(getattr(math, name))(x) for name in "acos asin asinh atan atanh erf erfc lgamma".split()}
    yield from ((lambda z, x, y, n=n: getattr(asc, n)(z, x, N), v) for n, v in unary.items())
    yield from ((lambda z, x, y, n=n: getattr(asc, n)(z, x, y, N), v) for n, v in binary.items())
    yield from ((lambda z, x, y, n=n: getattr(asc, n)(z, x, 0.5, count=N), v) for n, v in scalar.items())
    yield from ((lambda z, x, y, n=n: getattr(asc.adv, n)(z, x), v) for n, v in adv.items())
    yield lambda z, x, y: asc.adv.power(z, x, y, 8, tensor(asc.uint8, 1280)), into((x**y)[:8])
    yield lambda z, x, y: asc.adv.exp(z, x, N, 0), np.exp(x)
    yield lambda z, x, y: asc.adv.axpy(z, x, 3), 3 * x + 1
    yield lambda z, x, y: asc.sub(z, x, y, [0b101], 1, asc.BinaryRepeatParams()), into((x - y)[[0, 2]], [0, 2])
    yield lambda z, x, y: asc.abs(z, x, 8, 2, asc.UnaryRepeatParams(1, 1, 1, 2)), into([*x[:8], *x[16:24]])
    yield under_the_set_mask, into((x + y)[:5])
    yield chosen, np.fmin(x, y)
    yield above, np.where(x > 0.5, x, -2)
    yield through(asc.bfloat16, asc.RoundMode.CAST_RINT), x.astype(ml_dtypes.bfloat16).astype(float)
    yield through(asc.int32, asc.RoundMode.CAST_CEIL), np.ceil(x)
    yield lambda z, x, y: asc.reduce_sum(z, x, tensor(), N), into(x.sum())
    yield lambda z, x, y: asc.reduce_max(z, x, tensor(), 10, 1, 8), into(x[:10].max())
    yield lambda z, x, y: asc.whole_reduce_sum(z, x, 16, 4, 1, 1, 2), into(rows.sum(1))
    yield (
        lambda z, x, y: asc.whole_reduce_min(z, x, 16, 4, 1, 1, 2, asc.ReduceOrder.ORDER_ONLY_VALUE),
        into(rows.min(1)),
    )
    yield lambda z, x, y: asc.block_reduce_max(z, x, 1, N, 1, 1, 8), into(x.reshape(8, 8).max(1))
    yield lambda z, x, y: asc.pair_reduce_sum(z, x, 1, N, 1, 1, 8), into(x[::2] + x[1::2])
    yield lambda z, x, y: asc.repeat_reduce_sum(z, x, 4, 16, 0, 1, 1, 2), into(rows.sum(1))
    yield lambda z, x, y: asc.duplicate(z, x.get_value(3), 4, 2, 1, 1), into(x[3], [0, 1, 2, 3, 8, 9, 10, 11])
    yield lambda z, x, y: asc.brcb(z, x, 1, asc.BrcbRepeatParams()), np.repeat(x[:8], 8)
    yield lambda z, x, y: asc.copy(z, x, N, 1, asc.CopyRepeatParams(1, 0, 8, 8)), np.tile(x[:8], 8)
    yield lambda z, x, y: asc.gather(z, x, filled([40, 0, 8], asc.uint32), 4, 3), into(x[[11, 1, 3]])
    yield lambda z, x, y: asc.data_copy(z, x, asc.DataCopyParams(2, 1, 1, 0)), into([*x[:8], *x[16:24]])
    yield every_second, into([*x[1::2], 32], [*range(32), N - 1])
    yield sorted_scores, np.sort(x)[::-1]
    yield merged_scores, np.sort(x)[::-1]
    yield softmax, (np.exp(rows) / np.exp(rows).sum(1, keepdims=True)).ravel()
    yield rms_norm, (rows / np.sqrt((rows**2).mean(1, keepdims=True) + 0.25) * y[:16]).ravel()
    yield quantized, np.round(x.astype(np.float16) * 8 - 3)


@asc.jit
def try_all(out, x_gm, y_gm, calls: asc.ConstExpr):
    x, y, z = load(x_gm, N), load(y_gm, N), tensor()
    for index in asc.static_range(len(calls)):
        asc.duplicate(z, 1, N)
        calls[index](z, x, y)
        asc.data_copy(view(out + index * N), z, N)


def test_vector_functions():
    calls, expected = zip(*cases(WIDE_X, WIDE_Y))
    out = np.zeros((len(calls), N), np.float32)
    try_all[1](out, X, Y, calls, check="error", auto_sync=False, debug=True)
    for call, got, wanted in zip(calls, out, expected):
        label = f"line {call.__code__.co_firstlineno} {call.__defaults__}"
        np.testing.assert_allclose(got, wanted, rtol=2e-6, atol=1e-7, err_msg=label)


@asc.jit
def tiled_add(x, y, z, count, tile: asc.ConstExpr[int]):
    pipe, incoming, outgoing = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 2), asc.TQue(asc.TPosition.VECOUT)
    pipe.init_buffer(incoming, 4, tile * x.dtype.sizeof())
    pipe.init_buffer(que=outgoing, num=2, len=tile * x.dtype.sizeof())
    for start in range(asc.get_block_idx() * tile, count, asc.get_block_num() * tile):
        length = tile if count - start > tile else count - start
        bursts = asc.DataCopyExtParams(block_len=length * x.dtype.sizeof())
        for index in asc.static_range(2):
            fresh = incoming.alloc_tensor(x.dtype)
            asc.data_copy_pad(fresh, view((x, y)[index])[start:], bursts, asc.DataCopyPadExtParams(x.dtype))
            incoming.enque(fresh)
        a, b, c = incoming.deque(x.dtype), incoming.deque(x.dtype), outgoing.alloc_tensor(x.dtype)
        asc.add(c, a, b, length)
        incoming.free_tensor(a)
        incoming.free_tensor(b)
        outgoing.enque(c)
        asc.data_copy_pad(view(z)[start:], outgoing.deque(x.dtype), bursts)
        outgoing.free_tensor(c)


@pytest.mark.parametrize("soc, dtype", [("Ascend910B4", np.int16), ("Ascend950", ml_dtypes.bfloat16)])
def test_queues(soc, dtype):
    config.set_platform("NPU", soc)
    for count in (1, 255, 256, 5001):
        x, y = GENERATOR.uniform(-99, 99, (2, count)).astype(dtype)
        z = np.zeros_like(x)
        tiled_add[3](x, y, z, count, 256, check="error")
        np.testing.assert_array_equal(z, x + y)


def test_what_tensors_and_allocators_know(tmp_path, capfd):
    @asc.jit
    def kernel(out, data, path: asc.ConstExpr[str]):
        whole = asc.GlobalTensor()
        whole.set_global_buffer(data, 24)
        whole.set_l2_cache_hint(asc.CacheMode.CACHE_MODE_DISABLE)
        whole.set_shape_info(asc.ShapeInfo([2, 12], [2, 11]))
        shape = whole.get_shape_info()
        facts = [whole.get_size(), view(whole.get_phy_addr(5))(1), asc.get_shape_size(shape), shape.original_shape(1)]

        allocator = asc.LocalMemAllocator()
        first = allocator.alloc(asc.TPosition.VECIN, asc.int32, 9)
        second = allocator.alloc(asc.TPosition.VECOUT, asc.int16, 32)
        facts += [allocator.get_cur_addr(), second.get_phy_addr(2) - first.get_phy_addr(), second.get_position()]
        asc.duplicate(second, 0x0102, 32)
        second.set_value(17, -1)
        second.set_user_tag(13)
        other = asc.LocalTensor(asc.uint8)
        other.set_addr_with_offset(second, 16)
        facts += [other(1), other(2), second.reinterpret_cast(asc.int32)(0), second.get_user_tag(), second.get_length()]
        second.set_size(4)
        first.set_buffer_len(8)
        second.print()
        facts += [second.get_length(), first.get_size(), second.to_file(path), asc.property(asc.TOTAL_L1_SIZE)]
        facts += [asc.scalar_cast(2.5, asc.int32, asc.RoundMode.CAST_ROUND), asc.scalar_get_sff_value(28, 1)]
        report(out, facts)

    path = tmp_path / '"张 量".bin'
    facts = reported(kernel, 18, np.arange(24, dtype=np.int32), str(path))
    assert facts == [24, 6, 24, 11, 128, 68, asc.TPosition.VECOUT, 1, 255, 0x01020102, 13, 64, 8, 2, 0, 512 << 10, 3, 2]
    assert path.read_bytes() == b"\2\1" * 4
    assert capfd.readouterr().out.count("258") == 4


def test_pools_events_and_atomic_copies():
    @asc.jit
    def make_pipe():
        asc.TPipe()

    @asc.jit
    def kernel(total):
        make_pipe()
        pipe, pool, buffer = asc.get_tpipe_ptr(), asc.TBufPool(asc.TPosition.VECCALC), asc.TBuf()
        pipe.init_buf_pool(pool, 256)
        pool.init_buffer(buffer, len=128)
        part = buffer.get_with_offset(8, 64, asc.int32)
        asc.duplicate(part, asc.get_block_idx(), part.get_size())
        event = pipe.alloc_event_id(asc.HardEvent.V_MTE3)
        asc.set_flag(asc.HardEvent.V_MTE3, event)
        asc.wait_flag(asc.HardEvent.V_MTE3, event)
        pipe.release_event_id(event, asc.HardEvent.V_MTE3)
        asc.set_atomic_add(asc.int32)
        asc.data_copy(view(total), part, 8)
        asc.set_atomic_none()

    total = np.ones(8, np.int32)
    kernel[10](total, check="error")
    assert total.tolist() == [46] * 8
