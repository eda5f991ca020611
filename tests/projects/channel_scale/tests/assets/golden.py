def golden(x, scale, shift):
    return x.astype("float64") * scale.reshape(1, -1, 1, 1) + shift
