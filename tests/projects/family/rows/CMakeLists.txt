set(SUPPORT_TILING_DIR "arch32" "arch35")
add_modules_sources(OPTYPE rows COMPUTE_UNIT ascend910b ascend950 TILING_DIR ${SUPPORT_TILING_DIR}
                    DEPENDENCIES stretch factors)
