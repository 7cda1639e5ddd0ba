# The paper's settings for its short-range task. Give the path of its data after the command.
name: paper-short-range
data: [{kind: ghent}, {kind: girmay}]
front_end: {kind: raw}
network: {kind: paper}
pretrain: {objective: paper, epochs: 100, batch: 64, learning_rate: 0.001, optimiser: adam}
finetune: {epochs: 200, probe_epochs: 10, batch: 64, learning_rate: 0.0007, optimiser: adam}
open_set: false  # as published scores are measured
