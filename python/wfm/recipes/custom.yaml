# The default of `wfm pretrain` and `wfm finetune`: your recordings, on the default model's encoder.
name: custom
windows: 10
pretrain: {objective: contrast, epochs: 20, learning_rate: 0.005}
finetune: {epochs: 15, probe_epochs: 5, batch: 64, learning_rate: 0.002, device_weight: 0.1, balance: true}
