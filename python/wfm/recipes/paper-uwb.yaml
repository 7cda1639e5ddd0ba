# The paper's settings for its uwb task. Give the path of its data after the command.
name: paper-uwb
data: [{kind: fontaine-uwb}]
front_end: {kind: raw}
network: {kind: paper}
pretrain: {objective: paper, epochs: 100, batch: 64, learning_rate: 0.001, optimiser: adam}
finetune: {epochs: 200, probe_epochs: 10, batch: 64, learning_rate: 0.0000977, optimiser: adam}
open_set: false  # as published scores are measured
