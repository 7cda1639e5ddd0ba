# The default model. The other IQ recipes extend this one, and share its examples.
name: technology
data:
  - kind: synth
    scenes: 150000
    shares:
      wifi: 1.1
      lte: 1.3
      nr: 1
      dvbt: 0.5
      ble: 0.8
      zigbee: 0.7
      lora: 1
      sigfox: 0.4
      wisun: 0.8
      halow: 0.5
      ook: 1.6
      fsk: 1.7
      noise: 2.2
      unknown: 2.3
windows: 10
held_out: 0.05
pretrain: {objective: contrast, epochs: 6, batch: 256, learning_rate: 0.008}
finetune: {epochs: 24, probe_epochs: 1, batch: 192, learning_rate: 0.007, device_weight: 0.2}
thresholds: {event_noise: 0.003, known: 0.55}
parents: {ble: fsk, zigbee: fsk, wisun: fsk}
# Seconds: a pause longer than `hold` ends an event, and one longer than `update` is sent in parts.
timing:
  wifi: {hold: 0, fills_band: true}
  ble: {hold: 0}
  zigbee: {hold: 0}
  halow: {hold: 0, fills_band: true}
  wisun: {hold: 0.0002, update: 1}
  fsk: {hold: 0.001, update: 1}
  lora: {hold: 0.002, update: 10}
  sigfox: {hold: 0.04, update: 3}
  ook: {hold: 0.01, update: 1}
  lte: {hold: 0.005, fills_band: true}
  nr: {hold: 0.005, fills_band: true}
  dvbt: {hold: 0.01, fills_band: true}
