"""A multilayer perceptron on numpy and numba. Start reading at `kernels`, then `training`."""
