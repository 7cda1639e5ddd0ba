description: Weather balloons' RS41, RS92, DFM, M10 and M20 sondes
parent: fsk
bands: [[400M, 406M]]
decoder: radiosonde_auto_rx
bandwidth: [2.5k, 35k]
duration: [0.05, 1e9]
burst_lengths: [0.6]
needs_evidence: true
tried_on_air: true
evidence:
  - {symbol_rates: [4800], sync: ['0x086D53884469481F', '0xA6669A6669AA9A9']}  # RS41 and RS92
  - {symbol_rates: [2500], sync: ['0x9A995A55'], period: 560}  # DFM
  - {symbol_rates: [9610], tolerance: 0.003, preamble: '1001100110011001', sync: ['0x4C99']}  # M10 and M20
colour: '#b2ff59'
