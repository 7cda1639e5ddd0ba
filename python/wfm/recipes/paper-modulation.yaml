# The paper's settings for its modulation task. Give the path of its data after the command.
name: paper-modulation
data: [{kind: radioml-2016, stretch: true}]
front_end: {kind: raw}
network: {kind: paper}
pretrain: {objective: paper, epochs: 100, batch: 64, learning_rate: 0.001, optimiser: adam}
finetune: {epochs: 200, probe_epochs: 10, batch: 64, learning_rate: 0.0006, optimiser: adam}
open_set: false  # as published scores are measured
