add_modules_sources(OPTYPE stretch ACLNNTYPE aclnn DEPENDENCIES rows only_for_op_api)
