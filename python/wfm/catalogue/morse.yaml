description: Morse code
parent: ook
bands: [[190k, 535k], [1.8M, 30M], [50M, 50.1M], [144M, 144.15M]]
decoder: fldigi or multimon-ng
bandwidth: [0, 1.5k]
needs_evidence: true
evidence:  # dots of 5 to 50 words a minute, and dashes three times as long
  - {pulse_width: [0.022, 0.26], pulse_ratio: 3}
colour: '#e1bee7'
