# The filters network, trained on RadioML 2016. Give the dataset's path after the command.
extends: filters-encoder
name: radioml
data: [{kind: radioml-2016}]
windows: 1
network: {coherent: 8}  # the simulator leaves the carrier's phase nearly fixed
start: scratch
finetune: {strategy: ft, epochs: 130, batch: 256}
open_set: false  # as published scores are measured
