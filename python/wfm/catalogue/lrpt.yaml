description: LRPT pictures from Meteor weather satellites
parent: psk
bands: [[137M, 138M]]
decoder: SatDump
bandwidth: [55k, 150k]
duration: [0.1, 1e9]
needs_evidence: true
tried_on_air: true
evidence:  # the CCSDS marker after the convolutional code, without the part that earlier data changes
  - {symbol_rates: [72k], demodulate: phase, levels: 4, sync: ['0xD49C24FF2686B'], period: 8192}
  - {symbol_rates: [72k], demodulate: phase, levels: 4, offset: true, sync: ['0x10B02F33D2076'], period: 8192}
colour: '#ccff90'
