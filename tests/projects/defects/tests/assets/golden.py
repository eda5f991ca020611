def defects_golden(x, scale):
    return x * scale.ravel()[0]
