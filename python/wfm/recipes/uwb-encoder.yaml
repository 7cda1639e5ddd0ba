name: uwb-encoder
data: [{kind: synth-uwb, scenes: 8000, seed: 2}]
front_end: {kind: cir, window: 1024}
network: {kind: cir, hidden: 32}
pretrain: {objective: contrast, epochs: 10, learning_rate: 0.005}
