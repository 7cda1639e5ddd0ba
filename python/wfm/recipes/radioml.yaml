# The filters network, trained on RadioML 2016. Give the dataset's path after the command.
extends: filters-encoder
name: radioml
data: [{kind: radioml-2016}]
windows: 1
finetune: {epochs: 300, batch: 128}
open_set: false  # as published scores are measured
