description: Wireless M-Bus water, gas and heat meters, in modes S, T and C
parent: fsk
bands: [[868M, 870M]]
decoder: rtl_433 or wmbusmeters
decoder_rate: 2M
bandwidth: [60k, 330k]
duration: [1e-3, 0.25]
needs_evidence: true
tried_on_air: true
evidence:
  - {symbol_rates: [100k], tolerance: 0.12, preamble: '010101010101010101010101', sync: ['0000111101']}
  - {symbol_rates: [32768], tolerance: 0.02, preamble: '0101010101010101', sync: ['000111011010010110']}
colour: '#b2dfdb'
