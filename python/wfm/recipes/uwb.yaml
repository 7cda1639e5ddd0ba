# Simulated links and measured ones together. Give the measurements' path after the command.
extends: uwb-encoder
name: uwb
data: [{kind: synth-uwb, scenes: 20000}, {kind: cir}]
finetune: {epochs: 4, learning_rate: 0.003, balance: true}
