# The paper's eight technologies on its encoder, at its rates and tuning, with its optimiser.
# The encoder is pre-trained with the paper's objective: see paper-encoder.yaml.
name: paper
data:
  - kind: synth-paper
    scenes: 36000
    windows: 8
    shares: {wifi: 2, lte: 3, nr: 0.7, dvbt: 1, lora: 1.5, sigfox: 0.7, wisun: 1, halow: 1, noise: 2, unknown: 1.5}
windows: 4
held_out: 0.04
front_end: {kind: raw, rates: [1M, 10M, 20M]}
network: {kind: paper}
finetune: {epochs: 20, probe_epochs: 1, batch: 32, learning_rate: 0.003, optimiser: adam, carrier_offset: 0.002}
precision: int8
