"""The network, live: a map for each neuron, joined by wires that follow the weights."""
