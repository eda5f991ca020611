AddOpTestCase(unit_tested "ascend910B1" "-DDTYPE_X=float;-DDTYPE_Y=float")
