# The filters network, made narrow enough to follow a fast stream.
extends: filters-encoder
name: modulation
network: {stride: 8, layers: [24, 40, 32]}
start: scratch
finetune: {strategy: ft, epochs: 24, batch: 64, learning_rate: 0.006}
