description: AIS position reports of ships
parent: fsk
bands: [[161.96M, 162.04M]]
decoder: AIS-catcher
bandwidth: [2k, 22k]
duration: [0.012, 0.16]
burst_lengths: [0.0235, 0.0255, 0.051]
needs_evidence: true
tried_on_air: true
evidence:  # the training sequence and the HDLC flag, in which a 0 is a change of frequency
  - {symbol_rates: [9600], preamble: '0110011001100110', sync: ['011111110']}
  - {symbol_rates: [9600], preamble: '1100110011001100', sync: ['111111110']}
colour: '#64b5f6'
