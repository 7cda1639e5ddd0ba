description: Pulsed radar
bands: [[1215M, 1400M], [2700M, 3500M], [5250M, 5850M], [8500M, 10500M]]
bandwidth: [30k, 1e9]
lowest_rate: 1.9M
hangover: 0.005
repeat_gap: 0.01
evidence:  # like pulses at a steady interval
  - {pulse_width: [2e-6, 2e-4], pulse_interval: [2e-4, 5e-3]}
colour: '#ff5252'
