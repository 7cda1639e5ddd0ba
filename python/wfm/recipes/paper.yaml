# The default model's task on the paper's encoder, which the paper's objective pre-trains on IQ,
# modulation frames and impulse responses together (see paper-encoder.yaml).
extends: technology
name: paper
data:
  - kind: synth
    scenes: 60000
    windows: 3
    shares: {wifi: 1, lte: 1, nr: 1, dvbt: 1, ble: 1, zigbee: 1, lora: 1, sigfox: 1, wisun: 1, halow: 1,
             ook: 1, fsk: 1, noise: 1.5, unknown: 1}
windows: 2
front_end: {kind: raw}
network: {kind: paper}
thresholds: {event_noise: 0.03}
finetune: {epochs: 6, batch: 64, learning_rate: 0.004, device_weight: 0}
precision: int8
