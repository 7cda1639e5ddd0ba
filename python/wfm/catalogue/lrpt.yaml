description: LRPT pictures from Meteor weather satellites
parent: psk
bands: [[137M, 138M]]
decoder: SatDump
bandwidth: [55k, 150k]
duration: [0.1, 1e9]
needs_evidence: true
tried_on_air: true
evidence:  # no other QPSK of this width has these rates
  - {symbol_rates: [72k, 80k]}
colour: '#ccff90'
