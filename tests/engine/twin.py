"""Backpropagation in plain numpy: slow, obvious, and sharing no code with the engine."""

import numpy as np

ACTIVATE = {
    "step": lambda z: (z > 0) * 1.0,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "linear": lambda z: z,
    "relu": lambda z: np.maximum(z, 0),
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}
SLOPE = {
    "step": np.ones_like,
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a * a,
    "linear": np.ones_like,
    "relu": lambda a: a > 0,
}


def with_ones(rows):
    return np.column_stack([rows, np.ones(len(rows))])


class Twin:
    def __init__(self, network, loss):
        self.layers, self.loss = network.layers, loss
        self.weights = [network.matrix(index).astype(float) for index in range(len(self.layers))]
        self.velocities = [np.zeros_like(matrix) for matrix in self.weights]

    def outputs(self, inputs):
        outputs = [inputs]
        for layer, weights in zip(self.layers, self.weights, strict=True):
            outputs.append(ACTIVATE[layer.activation](layer.steepness * with_ones(outputs[-1]) @ weights))
        return outputs

    def error(self, inputs, targets):
        """The mean, over the examples, of what is differentiated."""
        a = self.outputs(inputs)[-1]
        if self.loss == "squared":
            return ((a - targets) ** 2).sum() / 2 / len(a)
        others = 0 if self.layers[-1].activation == "softmax" else (1 - targets) * np.log(1 - a)
        return -(targets * np.log(a) + others).sum() / len(a)

    def gradients(self, inputs, targets):
        outputs, gradients = self.outputs(inputs), []
        blame = outputs[-1] - targets
        for index, layer in reversed(list(enumerate(self.layers))):
            a = outputs[index + 1]
            if index == len(self.layers) - 1 and self.loss == "cross-entropy":
                delta = blame
            elif layer.activation == "softmax":
                delta = a * (blame - (a * blame).sum(axis=1, keepdims=True))
            else:
                delta = blame * SLOPE[layer.activation](a)
            delta = layer.steepness * delta
            gradients.insert(0, with_ones(outputs[index]).T @ delta / len(a))
            blame = delta @ self.weights[index][:-1].T
        return gradients

    def train(self, inputs, targets, settings):
        for _ in range(settings.epochs):
            for start in range(0, len(inputs), settings.batch_size):
                batch = slice(start, start + settings.batch_size)
                gradients = self.gradients(inputs[batch], targets[batch])
                for weights, velocity, gradient in zip(self.weights, self.velocities, gradients, strict=True):
                    gradient[:-1] += settings.l2 * weights[:-1]
                    velocity[:] = settings.momentum * velocity - settings.rate * gradient
                    weights[:] += velocity
