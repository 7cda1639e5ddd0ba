name: paper-encoder
data:
  - kind: synth
    scenes: 12000
    windows: 1
    seed: 2
    shares: {wifi: 1, lte: 1, nr: 1, dvbt: 1, ble: 1, zigbee: 1, lora: 1, sigfox: 1, wisun: 1, halow: 1,
             ook: 1, fsk: 1}
  - {kind: synth-modulation, scenes: 3000, stretch: true, seed: 2}
  - {kind: synth-uwb, scenes: 3000, seed: 2}
held_out: 0
front_end: {kind: raw}
network: {kind: paper}
pretrain: {objective: paper, epochs: 3, batch: 64, learning_rate: 0.001, optimiser: adam}
