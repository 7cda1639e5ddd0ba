# The default model, with a class for each kind of the catalogue that a network may name.
# The other IQ recipes extend this one, and share its examples.
name: technology
data: [{kind: synth, scenes: 220000}]
windows: 10
held_out: 0.03
pretrain: {objective: contrast, epochs: 4, batch: 384, learning_rate: 0.008}
finetune: {epochs: 30, probe_epochs: 1, batch: 384, learning_rate: 0.008, device_weight: 0.2}
thresholds: {event_noise: 0.003, known: 0.7}
parents: {wisun: ofdm}  # the network learns only its OFDM
