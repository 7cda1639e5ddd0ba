description: 5G cells
parent: ofdm
bands: [[617M, 960M], [1710M, 2200M], [2496M, 2690M], [3300M, 4200M]]
decoder: srsRAN
bandwidth: [1.5M, 400M]
duration: [3e-5, 1e9]
burst_lengths: [36e-6, 71e-6, 143e-6, 286e-6, 5e-4, 1e-3]
lowest_rate: 3M
subcarrier_spacings: [15k, 60k]
hangover: 0.005
fills_band: true
repeat_gap: 0.025  # an idle cell sends only its sync blocks, every 20 ms
tried_on_air: true
colour: '#f06292'
evidence:  # LTE has 15 kHz too
  - {subcarrier_spacings: [30k]}
