"""Matmul and its tiling, against products in float64."""

import itertools

import asc
import ml_dtypes
import numpy as np
import pytest
from asc.lib import host
from asc.runtime import config
from hypothesis import given, settings
from hypothesis import strategies as st

GM, ND = asc.TPosition.GM, asc.CubeFormat.ND
HOST_TYPES = {
    np.dtype(numpy): getattr(host.DataType, name)
    for numpy, name in [
        (np.float16, "DT_FLOAT16"),
        (ml_dtypes.bfloat16, "DT_BF16"),
        (np.float32, "DT_FLOAT"),
        (np.int8, "DT_INT8"),
        (np.int32, "DT_INT32"),
    ]
}
WORKSPACE = np.zeros(16 << 20, np.uint8)


def tiling_of(shape, operands=np.float16, result=np.float32, cores=1, prepare=lambda tiler: None):
    tiler, tiling = host.MultiCoreMatmulTiling(host.get_ascendc_platform()), asc.adv.TCubeTiling()
    for setter, dtype in ((tiler.set_a_type, operands), (tiler.set_b_type, operands), (tiler.set_c_type, result)):
        setter(host.TPosition.GM, host.CubeFormat.ND, HOST_TYPES[np.dtype(dtype)])
    tiler.set_dim(cores)
    tiler.set_shape(*shape)
    tiler.set_org_shape(*shape)
    tiler.enable_bias(True)
    prepare(tiler)
    assert tiler.get_tiling(tiling) == 0
    return tiling


def random(generator, shape, dtype):
    is_whole = np.issubdtype(dtype, np.integer)
    return (generator.integers(-128, 128, shape) if is_whole else generator.uniform(-2, 2, shape)).astype(dtype)


def exact(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def tensor_at(address):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


def matmul_for(a, b, c, bias=None, position=GM, layout=asc.LayoutMode.NONE, may_flip=False, **options):
    left, right = (asc.adv.MatmulType(GM, ND, one.dtype, may_flip, layout) for one in (a, b))
    result = asc.adv.MatmulType(position, ND, c.dtype, False, layout)
    return asc.adv.Matmul(
        left, right, result, None if bias is None else asc.adv.MatmulType(GM, ND, bias.dtype), **options
    )


@asc.jit(check="error")
def product(a, b, bias, c, tiling, flips_a, flips_b, workspace, may_flip: asc.ConstExpr):
    matmul = matmul_for(a, b, c, bias, may_flip=may_flip)
    asc.adv.register_matmul(asc.TPipe(), workspace, matmul, tiling)
    down = tiling.m.ceildiv(tiling.single_core_m)
    row = asc.get_block_idx() % down * tiling.single_core_m
    column = asc.get_block_idx() // down * tiling.single_core_n
    if column < tiling.n:
        matmul.set_tensor_a(tensor_at(a + (row if flips_a else row * tiling.k_a)), flips_a)
        matmul.set_tensor_b(tensor_at(b + (column * tiling.k_b if flips_b else column)), flips_b)
        matmul.set_bias(tensor_at(bias + column))
        if row + tiling.single_core_m > tiling.m:
            matmul.set_tail(tail_m=tiling.m - row)
        if column + tiling.single_core_n > tiling.n:
            matmul.set_tail(tail_n=tiling.n - column)
        matmul.iterate_all(tensor_at(c + (row * tiling.n + column)))
        matmul.end()


@pytest.mark.parametrize(
    ("soc", "is_cube_only", "operands"),
    [
        *(("Ascend910B1", False, dtype) for dtype in (np.float16, ml_dtypes.bfloat16, np.float32, np.int8)),
        ("Ascend910B1", True, np.float16),
        ("Ascend950", False, ml_dtypes.bfloat16),
    ],
)
def test_products_with_tails_and_transposes(soc, is_cube_only, operands):
    config.set_platform("Model", soc)
    generator = np.random.default_rng(0)
    result = np.int32 if operands is np.int8 else np.float32
    shapes = [
        (1, 1, 1),
        (16, 16, 16),
        (1, 300, 77),
        (257, 1, 33),
        (333, 517, 1100),
        *generator.integers(1, 200, (4, 3)),
    ]
    # Only 16-bit operands may be left as they are where their type says isTrans.
    is_free = np.dtype(operands).itemsize == 2
    flips = [pair for pair in itertools.product((False, True), repeat=2) if is_free or pair[0] == pair[1]]
    for (m, n, k), (flips_a, flips_b) in itertools.product(shapes, flips):
        a, b, bias = (
            random(generator, (m, k), operands),
            random(generator, (k, n), operands),
            random(generator, n, result),
        )
        c, tiling = np.zeros((m, n), result), tiling_of((m, n, k), operands, result, int(generator.integers(1, 9)))
        stored = a.T.copy() if flips_a else a, b.T.copy() if flips_b else b
        blocks = tiling.used_core_num if is_cube_only else (tiling.used_core_num + 1) // 2
        product[blocks](
            *stored, bias, c, tiling, flips_a, flips_b, WORKSPACE, is_free or flips_a, matmul_cube_only=is_cube_only
        )
        bound = 0 if result is np.int32 else 1e-6 * (exact(abs(a), abs(b)) + abs(bias))
        assert (abs(c - (exact(a, b) + bias)) <= bound).all(), (m, n, k, flips_a, flips_b)


@asc.jit(check="error", insert_sync=True, kernel_type=config.KernelType.MIX_AIC_1_1)
def tile_by_tile(a, b, tiles, counts, tiling, workspace):
    matmul = matmul_for(a, b, tiles, position=asc.TPosition.VECIN, matmul_config=asc.adv.get_mdl_config())
    asc.adv.register_matmul(asc.TPipe(), workspace, matmul)
    matmul.init(tiling)
    matmul.set_tensor_a(tensor_at(a))
    matmul.set_tensor_b(tensor_at(b))
    size, total = tiling.base_m * tiling.base_n, 0
    tile = asc.LocalTensor(asc.float32, asc.TPosition.VECIN, 0, size)
    with matmul.iterate() as count:
        matmul.get_tensor_c(tile, en_sequential_write=True)
        asc.relu(tile, tile, size)
        asc.data_copy(tensor_at(tiles + count * size), tile, size)
        total += count
    tensor_at(counts).set_value(0, total)


@pytest.mark.parametrize("order", [host.MatrixTraverse.FIRSTM, host.MatrixTraverse.FIRSTN])
def test_iterate_is_a_loop_over_the_tiles_in_their_order(order):
    generator = np.random.default_rng(1)
    a, b = random(generator, (64, 40), np.float16), random(generator, (40, 48), np.float16)
    tiling = tiling_of((64, 48, 40), prepare=lambda tiler: (tiler.set_fix_split(32, 16), tiler.set_traverse(order)))
    tiles, counts = np.zeros((6, 32, 16), np.float32), np.zeros(1, np.int32)
    tile_by_tile[1](a, b, tiles, counts, tiling, WORKSPACE)
    grid = np.maximum(exact(a, b), 0).reshape(2, 32, 3, 16)
    expected = grid.transpose((2, 0, 1, 3) if order == host.MatrixTraverse.FIRSTM else (0, 2, 1, 3))
    np.testing.assert_allclose(tiles, expected.reshape(tiles.shape), atol=1e-5)
    assert counts[0] == sum(range(6))


@asc.jit(check="error", matmul_cube_only=True)
def quantised_batch(a, b, words, c, tiling, workspace):
    matmul = matmul_for(a, b, c, layout=asc.LayoutMode.NORMAL)
    asc.adv.register_matmul(asc.TPipe(), workspace, matmul, tiling)
    matmul.set_tensor_a(tensor_at(a))
    matmul.set_tensor_b(tensor_at(b))
    matmul.set_quant_vector(tensor_at(words))
    matmul.iterate_batch(tensor_at(c), 3, 1, False)


def test_a_batch_shares_one_right_matrix_and_each_column_has_its_scale():
    generator = np.random.default_rng(2)
    a, b = random(generator, (3, 20, 50), np.int8), random(generator, (50, 24), np.int8)
    scales = (2.0 ** generator.integers(-9, -3, 24)).astype(np.float32)
    tiling = tiling_of(
        (20, 24, 50), np.int8, np.float16, 8, lambda one: one.set_batch_info_for_normal(3, 1, 20, 24, 50)
    )
    c = np.zeros((3, 20, 24), np.float16)
    quantised_batch[tiling.used_core_num](a, b, scales.view(np.uint32).astype(np.uint64), c, tiling, WORKSPACE)
    np.testing.assert_array_equal(c, (exact(a, b) * scales).astype(np.float16))


@asc.jit(check="error", insert_sync=True)
def by_instructions(a, b, c):
    l1 = asc.LocalTensor(asc.float16, asc.TPosition.A1, 0, 256)
    left = asc.LocalTensor(asc.float16, asc.TPosition.A2, 0, 256)
    right = asc.LocalTensor(asc.float16, asc.TPosition.B2, 0, 256)
    sums = asc.LocalTensor(asc.float32, asc.TPosition.CO1, 0, 256)
    asc.data_copy(l1, tensor_at(a), asc.Nd2NzParams(1, 16, 16, 0, 16, 16, 1, 0))
    asc.load_data(left, l1, asc.LoadData2DParams())
    asc.data_copy(l1, tensor_at(b), 256)
    asc.load_data(right, l1, asc.LoadData2DParams(if_transpose=True))
    asc.mmad(sums, left, right, asc.MmadParams(16, 16, 16))
    asc.init_const_value(right, asc.InitConstValueParams(1, 1, 0, 0.5))
    asc.mmad(sums, left, right, asc.MmadParams(16, 16, 16, cmatrix_init_val=False))
    asc.fixpipe(tensor_at(c), sums, asc.FixpipeParamsV220(16, 16, 16, 16, relu_en=True))


def test_the_cube_units_own_instructions():
    generator = np.random.default_rng(3)
    a, b, c = (random(generator, (16, 16), dtype) for dtype in (np.float16, np.float16, np.float32))
    by_instructions[1](a, b, c)
    np.testing.assert_allclose(c, np.maximum(exact(a, b.astype(np.float64) + 0.5), 0), atol=1e-5)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.tuples(*[st.integers(1, 20_000)] * 3),
    st.sampled_from([np.float16, np.float32, np.int8]),
    st.integers(1, 48),
)
def test_each_tiling_covers_the_product_and_fits_the_chip(shape, operands, cores):
    t, size = tiling_of(shape, operands, cores=cores), np.dtype(operands).itemsize
    assert -(-t.m // t.single_core_m) * -(-t.n // t.single_core_n) == t.used_core_num <= cores
    assert (t.m, t.n, t.single_core_k) == shape
    assert t.base_m % 16 == t.base_n % 16 == t.base_k % 16 == t.base_k * size % 32 == 0
    assert t.base_m * t.base_k * size * t.db_l0a <= 64 << 10 >= t.base_n * t.base_k * size * t.db_l0b
    assert t.base_m * t.base_n * 4 * t.db_l0c <= 128 << 10
    assert (t.base_m * t.depth_a1 + t.base_n * t.depth_b1) * t.base_k * size + t.base_n * 4 <= 512 << 10


@pytest.mark.parametrize(("m", "n", "cores"), [(256, 512, 24), (512, 640, 24), (7680, 480, 36)])
def test_equal_shares_are_preferred(m, n, cores):
    tiling = tiling_of((m, n, 192), cores=cores)
    assert m % tiling.single_core_m == n % tiling.single_core_n == 0 < tiling.used_core_num - 1


def test_rows_that_fill_one_tile_stay_together():
    assert tiling_of((128, 5003, 64), cores=24).single_core_m == 128


@pytest.mark.parametrize("rows, copies", [(128, 2), (256, 1)])
def test_the_sums_are_buffered_twice_only_if_the_tile_that_was_asked_for_has_room(rows, copies):
    tiling = tiling_of((256, 16, 64), prepare=lambda tiler: tiler.set_fix_split(rows, 128))
    assert (tiling.base_n, tiling.db_l0c) == (16, copies)


def test_a_tile_that_cannot_fit_gives_no_tiling(capfd):
    tiler = host.MatmulApiTiling(host.get_ascendc_platform())
    tiler.set_shape(1024, 1024, 64)
    tiler.set_fix_split(512, 512)
    assert tiler.get_tiling(asc.adv.TCubeTiling()) == -1
    assert "a tile of 512 x 512 x 16 does not fit" in capfd.readouterr().err
    with pytest.raises(TypeError, match="tiling must be an asc.adv.TCubeTiling, but is 3"):
        tiler.get_tiling(3)


@asc.jit
def register(matmul, workspace):
    asc.adv.register_matmul(asc.TPipe(), workspace, matmul)


@asc.jit
def mistaken(a, workspace, mistake: asc.ConstExpr):
    matmul = matmul_for(a, a, a)
    if mistake == "needs a body":
        matmul.iterate()
    register(matmul, workspace)


@pytest.mark.parametrize("mistake", ["needs a body", "a device function cannot call it"])
def test_mistakes_are_explained(mistake):
    with pytest.raises(asc.CodegenError, match=mistake):
        mistaken[1](np.zeros(1, np.float16), WORKSPACE, mistake)
