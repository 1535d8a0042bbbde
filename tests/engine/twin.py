"""Backpropagation in plain numpy: slow, obvious, and sharing no code with the engine."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


ACTIVATE = {
    "step": lambda z: (z > 0) * 1.0,
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "linear": lambda z: z,
    "relu": lambda z: np.maximum(z, 0),
    "silu": lambda z: z * sigmoid(z),
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(axis=1, keepdims=True),
}
SLOPE = {
    "step": np.ones_like,
    "sigmoid": lambda z: sigmoid(z) * sigmoid(-z),
    "tanh": lambda z: 1 / np.cosh(z) ** 2,
    "linear": np.ones_like,
    "relu": lambda z: z > 0,
    "silu": lambda z: sigmoid(z) + z * sigmoid(z) * sigmoid(-z),
}


def with_ones(rows):
    return np.column_stack([rows, np.ones(len(rows))])


def targets_of(examples):
    return examples.labels[:, None] if examples.classes is None else np.eye(examples.classes)[examples.labels]


class Twin:
    """`masks` are dropout's, a matrix for each layer with a row for each example. `counts` weigh the rows."""

    def __init__(self, network, loss):
        self.layers, self.loss = network.layers, loss
        self.weights = [network.matrix(index).astype(float) for index in range(len(self.layers))]
        self.means = [np.zeros_like(matrix) for matrix in self.weights]
        self.squares = [np.zeros_like(matrix) for matrix in self.weights]
        self.updates = 0

    def forward(self, inputs, masks=None):
        sums, outputs = [], [inputs]
        for index, (layer, weights) in enumerate(zip(self.layers, self.weights, strict=True)):
            sums.append(layer.steepness * with_ones(outputs[-1]) @ weights)
            outputs.append(ACTIVATE[layer.activation](sums[-1]) * (masks[index] if masks else 1))
        return sums, outputs

    def outputs(self, inputs):
        return self.forward(inputs)[1]

    def error(self, inputs, targets, counts=1, masks=None):
        """The mean, over the examples, of what is differentiated."""
        a = self.forward(inputs, masks)[1][-1]
        if self.loss == "squared":
            errors = (a - targets) ** 2 / 2
        else:
            others = 0 if self.layers[-1].activation == "softmax" else (1 - targets) * np.log(1 - a)
            errors = -(targets * np.log(a) + others)
        return np.mean(counts * errors.sum(axis=1))

    def gradients(self, inputs, targets, counts=1, masks=None):
        (sums, outputs), gradients = self.forward(inputs, masks), []
        blame = (outputs[-1] - targets) * np.reshape(counts, (-1, 1))
        for index, layer in reversed(list(enumerate(self.layers))):
            a = outputs[index + 1]
            if index == len(self.layers) - 1 and self.loss == "cross-entropy":
                delta = blame
            elif layer.activation == "softmax":
                delta = a * (blame - (a * blame).sum(axis=1, keepdims=True))
            else:
                delta = blame * SLOPE[layer.activation](sums[index]) * (masks[index] if masks else 1)
            delta = layer.steepness * delta
            gradients.insert(0, with_ones(outputs[index]).T @ delta / len(a))
            blame = delta @ self.weights[index][:-1].T
        return gradients

    def train(self, inputs, targets, settings, counts=None, masks=None):
        """One epoch, in the order of the rows."""
        for start in range(0, len(inputs), settings.batch_size):
            batch = slice(start, start + settings.batch_size)
            dropout = masks and [mask[batch] for mask in masks]
            count = 1 if counts is None else counts[batch]
            self.update(self.gradients(inputs[batch], targets[batch], count, dropout), settings)

    def update(self, gradients, settings):
        self.updates += 1
        for weights, m, v, gradient in zip(self.weights, self.means, self.squares, gradients, strict=True):
            decay = settings.l2 * weights
            decay[-1] = 0
            if settings.optimizer == "adam":
                beta1, beta2 = settings.momentum or 0.9, settings.beta2
                m[:] = beta1 * m + (1 - beta1) * gradient
                v[:] = beta2 * v + (1 - beta2) * gradient**2
                direction = m / (1 - beta1**self.updates) / (np.sqrt(v / (1 - beta2**self.updates)) + 1e-8)
                weights[:] -= settings.rate * (direction + decay)
            else:
                m[:] = settings.momentum * m - settings.rate * (gradient + decay)
                weights[:] += m
        first = self.weights[0][:-1]
        sizes = np.sqrt((first**2).mean(axis=1, keepdims=True))
        first *= np.maximum(0, 1 - settings.rate * settings.shrink / np.maximum(sizes, 1e-300))
