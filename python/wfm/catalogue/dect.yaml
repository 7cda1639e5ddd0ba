description: DECT cordless telephones
parent: fsk
bands: [[1880M, 1900M], [1920M, 1930M]]
decoder: gr-dect2
bandwidth: [600k, 2M]
duration: [6e-5, 0.02]
burst_lengths: [85e-6, 368e-6]
needs_evidence: true
evidence:  # a handset sends the inverse
  - {symbol_rates: [1.152M], preamble: '101010101010', sync: ['0xE98A'], place: [-2, 40]}
colour: '#84ffff'
