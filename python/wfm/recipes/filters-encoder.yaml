name: filters-encoder
data: [{kind: synth-modulation, scenes: 100000, windows: 4}]
windows: 4
held_out: 0.05
front_end: {kind: iq, window: 128}
network: {kind: filters, hidden: 68, patch: 16, stride: 4}
pretrain: {objective: contrast, epochs: 1, batch: 256, learning_rate: 0.005}
finetune: {epochs: 14, batch: 64, learning_rate: 0.006}
thresholds: {event_noise: 0.003, known: 0.5}
