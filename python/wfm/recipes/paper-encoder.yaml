# The paper's pre-training, on synthetic stand-ins for its four kinds of data.
name: paper-encoder
data:
  - {kind: synth-short-range, scenes: 8000, seed: 2}
  - {kind: synth-long-range, scenes: 8000, seed: 2}
  - {kind: synth-modulation, scenes: 3000, fit: fourier, seed: 2}
  - {kind: synth-uwb, scenes: 3000, fit: cut-magnitude, seed: 2}
held_out: 0
front_end: {kind: raw}
network: {kind: paper}
pretrain: {objective: paper, epochs: 100, batch: 64, learning_rate: 0.001, optimiser: adam}
