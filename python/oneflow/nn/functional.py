"""Layers and losses."""

from oneflow import _C

cross_entropy = _C._nn_functional.cross_entropy
embedding = _C._nn_functional.embedding
gelu = _C._nn_functional.gelu
layer_norm = _C._nn_functional.layer_norm
linear = _C._nn_functional.linear
log_softmax = _C.log_softmax
mse_loss = _C._nn_functional.mse_loss
one_hot = _C._nn_functional.one_hot
relu = _C._nn_functional.relu
softmax = _C.softmax
