description: TETRA trunked radio
parent: psk
bands: [[380M, 430M], [450M, 470M], [806M, 870M]]
decoder: osmo-tetra
bandwidth: [12k, 32k]
duration: [0.006, 1e9]
burst_lengths: [0.013]
needs_evidence: true
evidence:  # the normal training sequences 1 and 2
  - symbol_rates: [18k]
    demodulate: phase-steps
    levels: 4
    sync: ['1101000011101001110100', '0111101001000011011110']
    period: 255
colour: '#a5d6a7'
